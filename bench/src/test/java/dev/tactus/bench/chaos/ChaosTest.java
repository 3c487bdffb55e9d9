package dev.tactus.bench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tactus.bench.chaos.Fault.Blow;
import dev.tactus.bench.chaos.Fault.Victim;
import dev.tactus.bench.rig.Lab;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The short form of {@code bench/run chaos}. */
class ChaosTest {
  private static final Path HOME = Path.of(System.getProperty("tactus.home"));

  /** Not the launcher, which might rebuild the jars in the middle of this build. */
  private static final List<String> TACTUS =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-Dtactus.home=" + HOME,
          "-jar",
          HOME.resolve("server-core/cli/target/server-core.jar").toString());

  @Test
  void nothingSeenIsLostNoRewardIsPaidTwiceAndEveryRecordVerifies()
      throws IOException, InterruptedException {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "redis-server")));
    assumeTrue(
        installed || System.getenv("CI") != null, "This test needs redis-server on the PATH.");
    List<Fault> faults =
        List.of(
            new Fault(Blow.KILL, Victim.FIRST_GAME),
            new Fault(Blow.PAUSE, Victim.SECOND_GAME),
            new Fault(Blow.KILL, Victim.REDIS),
            new Fault(Blow.KILL, Victim.GATE));

    try (Lab lab = new Lab(HOME, "chaos", TACTUS)) {
      assertThat(Chaos.run(lab, 1, faults).moves()).isPositive();
    }
  }
}
