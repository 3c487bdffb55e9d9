package dev.tactus.core.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NodeLogTest {
  private static LoggingEvent event(String logger, String message, Throwable failure) {
    return new LoggingEvent(
        "", new LoggerContext().getLogger(logger), Level.INFO, message, failure, null);
  }

  @Test
  void noTextCanStartALineOrDriveTheTerminal() {
    String forged = "a\nFORGED\r\033[2J\u0085\u2028é";

    List<String> lines =
        new LineLayout()
            .doLayout(event(forged, forged, new IOException(forged, new IOException(forged))))
            .lines()
            .toList();

    assertThat(lines.get(0)).endsWith("a\\nFORGED\\u000d\\u001b[2J\\u0085\\u2028é");
    assertThat(lines.subList(1, lines.size())).isNotEmpty().allMatch(line -> line.startsWith("  "));
    assertThat(String.join("", lines)).doesNotContain("\033", "\u0085", "\u2028");
  }

  @Test
  void aStalledReaderBlocksNobodyAndIsToldWhatItMissed() {
    CompletableFuture<Void> reading = new CompletableFuture<>();
    CompletableFuture<String> notice = new CompletableFuture<>();
    NodeLog log =
        new NodeLog(
            new PrintStream(OutputStream.nullOutputStream()) {
              @Override
              public void print(String line) {
                reading.join();
              }

              @Override
              public void println(String line) {
                notice.complete(line);
              }
            });
    String aFifthAndABit = "x".repeat(NodeLog.QUEUE_CHARS / 5);

    for (int i = 0; i < 6; i++) {
      log.append(event("test", aFifthAndABit, null));
    }
    reading.complete(null);

    assertThat(notice.join()).contains("2 lines were dropped");
  }
}
