package dev.tactus.core.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.failover.ClockedDirectory;
import dev.tactus.core.service.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mark that is entered and never left stands for the death of the process. */
class CrashLoopGuardTest {
  private static final long FIRST = 1;
  private static final long SLOTS = 16_384;

  private final Simulation clock = new Simulation();
  private final ClockedDirectory directory = new ClockedDirectory(clock);

  @TempDir Path dataDir;

  private FarSuspects boot() throws IOException {
    FarSuspects suspects = new FarSuspects(dataDir, directory);
    suspects.open();
    return suspects;
  }

  @ParameterizedTest
  @CsvSource({"59, true", "60, false"})
  void aStrikeCountsForAnHour(int minutesApart, boolean isGuilty) throws IOException {
    boot().markOf(FIRST).enter();
    FarSuspects second = boot();
    clock.advance(Duration.ofMinutes(minutesApart));
    second.markOf(FIRST).enter();

    assertThat(boot().markOf(FIRST).isGuilty()).isEqualTo(isGuilty);
  }

  @Test
  void theEarliestMatchGoesUnwatchedAndNoOtherIsBlamedForIt() throws IOException {
    FarSuspects suspects = boot();
    CrashLoopGuard.Mark first = suspects.markOf(FIRST);
    CrashLoopGuard.Mark second = suspects.markOf(FIRST + 1);
    for (long id = FIRST + 2; id <= FIRST + SLOTS; id++) {
      suspects.markOf(id);
    }
    first.enter();
    second.enter();

    FarSuspects next = boot();
    assertThat(next.markOf(FIRST).isSuspect()).isFalse();
    assertThat(next.markOf(FIRST + 1).isSuspect()).isTrue();
    assertThat(next.markOf(FIRST + SLOTS).isSuspect()).isFalse();
  }
}
