package dev.tactus.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeededRunTest {
  private static final int QUICK_SHARE = 60;
  private static final int REPEATED = 12;

  @Test
  void theFirstSeedsPass() throws InterruptedException {
    assertThat(SeedRange.run(1, QUICK_SHARE, false).failures()).isEmpty();
  }

  @Test
  void aSeedRunsAlikeWithItsLogAndUnlikeTheNext() {
    List<String> log = new ArrayList<>();
    long quiet = SeededRun.run(7, null);

    assertThat(SeededRun.run(7, log::add)).isEqualTo(quiet).isNotEqualTo(SeededRun.run(8, null));
    assertThat(log)
        .anyMatch(line -> line.contains("FAULT"))
        .anyMatch(line -> line.contains("LAUNCH"));
  }

  /**
   * Another JVM has other identity hashes, and another salt in {@code Set.of} and {@code Map.of}.
   */
  @Test
  void seedsRunAlikeInAnotherJvm() throws IOException, InterruptedException {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmn8m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                Integer.toString(REPEATED))
            .redirectErrorStream(true)
            .start();
    String digest = "with the digest %016x".formatted(SeedRange.run(1, REPEATED, true).digest());

    assertThat(new String(other.getInputStream().readAllBytes(), UTF_8)).contains(digest);
    assertThat(other.waitFor()).isZero();
  }
}
