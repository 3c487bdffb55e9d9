package dev.tactus.core.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogLevelsTest {
  /** Not the process's own, which would stay full for the other tests. */
  private final LoggerContext loggers = new LoggerContext();

  private void assertRefused(String name) {
    assertThatThrownBy(() -> LogLevels.set(loggers, name, "debug"))
        .hasMessageContaining("at most 10000")
        .extracting("code")
        .isEqualTo(400);
  }

  @Test
  void noNameAddsALoggerPastTheLimit() {
    IntStream.range(0, 9_897).forEach(i -> loggers.getLogger("p" + i % 100 + ".c" + i));
    assertThat(loggers.getLoggerList()).hasSize(9_998);

    assertRefused("a.b$c");
    LogLevels.set(loggers, "p0.a.b", "debug");
    assertRefused("a");
    LogLevels.set(loggers, "p0", "trace");
    LogLevels.set(loggers, "root", "warn");

    assertThat(loggers.getLoggerList()).hasSize(10_000);
    assertThat(loggers.getLogger("p0").getLevel()).isEqualTo(Level.TRACE);
  }
}
