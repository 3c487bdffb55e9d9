package dev.tactus.core.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.service.Simulation;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step that begins and never ends stands for the death of the process. */
class CrashLoopGuardTest {
  private static final long FIRST = 1;
  private static final int MANY = 20_000;

  private final Simulation clock = new Simulation();
  private final ClusterDirectory directory = new ExpiringNames();

  @TempDir Path dataDir;

  private CrashLoopGuard boot() throws IOException {
    CrashLoopGuard guard = new CrashLoopGuard(dataDir, directory);
    guard.open();
    return guard;
  }

  @ParameterizedTest
  @CsvSource({"59, true", "60, false"})
  void aStrikeCountsForAnHour(int minutesApart, boolean isGuilty) throws IOException {
    boot().watch(FIRST).beforeStep();
    CrashLoopGuard second = boot();
    clock.advance(Duration.ofMinutes(minutesApart));
    second.watch(FIRST).beforeStep();

    assertThat(boot().watch(FIRST).isGuilty()).isEqualTo(isGuilty);
  }

  @Test
  void eachOfManyMatchesIsWatchedAndNoOtherIsBlamedForIt() throws IOException {
    CrashLoopGuard guard = boot();
    List<CrashLoopGuard.Watch> watches = new ArrayList<>();
    for (long id = FIRST; id <= FIRST + MANY; id++) {
      watches.add(guard.watch(id));
    }
    watches.get(0).beforeStep();
    watches.get(MANY).beforeStep();

    CrashLoopGuard next = boot();

    assertThat(next.watch(FIRST).strikes).isOne();
    assertThat(next.watch(FIRST + 1).strikes).isZero();
    assertThat(next.watch(FIRST + MANY).strikes).isOne();
  }

  /** Names whose lifetimes run on the test's clock. */
  private final class ExpiringNames implements ClusterDirectory {
    private final Map<String, String> names = new HashMap<>();

    @Override
    public String get(String name) {
      return names.getOrDefault(name, "");
    }

    @Override
    public void lease(String name, String value, Duration lifetime) {
      names.put(name, value);
      clock.after(lifetime, () -> names.remove(name, value));
    }

    @Override
    public void putFile(String name, byte[] content, Duration lifetime) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<byte[]> file(String name) {
      return Optional.empty();
    }
  }
}
