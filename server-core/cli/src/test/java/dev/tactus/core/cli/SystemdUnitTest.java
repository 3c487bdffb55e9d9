package dev.tactus.core.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds {@code conf/tactus.service} to the code and to the confs that are shipped beside it. */
class SystemdUnitTest {
  private static final Path HOME = Path.of(System.getProperty("tactus.home"));

  private final Properties unit = new Properties();

  @BeforeEach
  void read() throws IOException {
    try (Reader text = Files.newBufferedReader(HOME.resolve("conf/tactus.service"))) {
      unit.load(text);
    }
  }

  @Test
  void itAllowsWhatEveryShippedConfDoes() throws IOException {
    Duration timeout = Duration.ofSeconds(Long.parseLong(unit.getProperty("TimeoutStopSec")));
    ConfReader reader = new ConfReader(HOME, Map.of("TACTUS_SECRET", "a secret for this test"));
    try (Stream<Path> files = Files.walk(HOME.resolve("conf"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".yaml")))
          .contains(HOME.resolve("conf/cluster/game.yaml"))
          .allSatisfy(
              file -> {
                Conf conf = reader.read(file, List.of());
                assertThat(timeout).isGreaterThan(conf.stopTimeout().plus(RunCommand.GRACE));
                assertThat(Integer.parseInt(unit.getProperty("LimitNOFILE")))
                    .isGreaterThan(conf.limits().connections());
              });
    }
  }

  @Test
  void itRestartsAfterEveryFailureButAMistakeInTheConf() {
    assertThat(unit)
        .containsEntry("Restart", "on-failure")
        .containsEntry("StartLimitIntervalSec", "0")
        .containsEntry("RestartPreventExitStatus", "" + Main.BAD_USAGE);
  }
}
