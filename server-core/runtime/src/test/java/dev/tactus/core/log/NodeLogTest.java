package dev.tactus.core.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.core.config.Conf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
            Conf.Log.Format.TEXT,
            line -> {
              reading.join();
              if (!line.contains("xxx")) {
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

  @Test
  void jsonKeepsAnEventOnOneLineAndItsTextAsItWas() throws IOException {
    String text = "a\n\"b\"\033é";

    String line = new JsonLayout().doLayout(event("game", text, new IOException("cause")));

    assertThat(line).hasLineCount(1).endsWith("\n");
    JsonNode read = new ObjectMapper().readTree(line);
    assertThat(read.path("message").asText()).isEqualTo(text);
    assertThat(read.path("logger").asText()).isEqualTo("game");
    assertThat(read.path("stack").asText()).startsWith("java.io.IOException: cause");
  }

  @Test
  void aFileRotatesBetweenLinesAndOnlyTheNewestAreKept(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("logs (old)/node.log");
    Conf.Log conf = new Conf.Log(Conf.Level.INFO, Map.of(), Conf.Log.Format.TEXT, file, 1024, 2);
    String filling = "é".repeat(300) + "\n";

    try (LogFile log = new LogFile(file, conf)) {
      for (int i = 0; i < 9; i++) {
        log.accept(i + filling);
      }
    }

    assertThat(file.getParent().toFile().list()).hasSize(3);
    assertThat(Files.readString(file)).isEqualTo(8 + filling);
    assertThat(Files.readString(Path.of(file + ".1"))).isEqualTo(6 + filling + 7 + filling);
    assertThat(Files.readString(Path.of(file + ".2"))).isEqualTo(4 + filling + 5 + filling);
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed(@TempDir Path folder) {
    Conf.Log conf = new Conf.Log(Conf.Level.INFO, Map.of(), Conf.Log.Format.TEXT, folder, 1024, 2);

    assertThatThrownBy(() -> new LogFile(folder, conf))
        .hasMessageContainingAll("log.file", folder.toString());
  }
}
