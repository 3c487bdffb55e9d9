package dev.tactus.core.recovery;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.core.service.Simulation;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step that begins and never ends stands for the death of the process. */
class CrashLoopGuardTest {
  private static final long FIRST = 1;
  private static final int MANY = 3000;

  private final Simulation clock = new Simulation();
  private final ClusterDirectory directory = new ExpiringNames();
  @TempDir Path dataDir;

  private CrashLoopGuard alone() {
    return new CrashLoopGuard(dataDir, null, Runnable::run, clock);
  }

  /** Each node of the cluster has a new disk. */
  private CrashLoopGuard inCluster() {
    return new CrashLoopGuard(dataDir.resolve("none"), directory, Runnable::run, clock);
  }

  private static CrashLoopGuard.Watch replayUpTo(CrashLoopGuard guard, long id, long tick)
      throws IOException {
    CrashLoopGuard.Watch watch = guard.watch(id);
    watch.beforeReplay();
    watch.beforeReplayOf(tick);
    return watch;
  }

  @ParameterizedTest
  @CsvSource({"0, 3", "1, 6"})
  void deathsAtOneStepOfAReplayCountForMoreThanThoseAtSeveral(int drift, int deathsToGuilt)
      throws IOException {
    for (int deaths = 0; deaths < deathsToGuilt; deaths++) {
      assertThat(replayUpTo(alone(), FIRST, 10 + (long) drift * deaths).isGuilty()).isFalse();
    }
    assertThat(alone().watch(FIRST).penalty())
        .isBetween(Duration.ofMinutes(15), Duration.ofMinutes(30));
  }

  @Test
  void aStopDuringAReplayCountsForNothing() throws IOException {
    for (int stops = 0; stops < 10; stops++) {
      CrashLoopGuard guard = alone();
      CrashLoopGuard.Watch watch = replayUpTo(guard, FIRST, 10);
      assertThat(watch.isSuspect()).isFalse();
      guard.close();
      assertThatThrownBy(() -> watch.beforeReplayOf(11)).hasMessageContaining("stopping");
    }
  }

  @Test
  void matchesThatDieTogetherAreSuspectsAndNoneIsBlamed() throws IOException {
    for (int deaths = 0; deaths < 10; deaths++) {
      CrashLoopGuard guard = alone();
      for (long id = FIRST + 1; id < FIRST + MANY; id++) {
        guard.watch(id);
      }
      replayUpTo(guard, FIRST, 10);
      replayUpTo(guard, FIRST + MANY, 10);
    }
    CrashLoopGuard next = alone();
    assertThat(List.of(next.watch(FIRST), next.watch(FIRST + MANY)))
        .allMatch(watch -> watch.isSuspect() && !watch.isGuilty());
    assertThat(next.watch(FIRST + 1).isSuspect()).isFalse();
  }

  @Test
  void inAClusterSuspectsRunOneAtATimeAndOnlyTheOneThatDiesIsBlamed() throws IOException {
    CrashLoopGuard first = inCluster();
    replayUpTo(first, FIRST, 10);
    replayUpTo(first, FIRST + 1, 10);
    for (int deaths = 0; deaths < 2; deaths++) {
      CrashLoopGuard next = inCluster();
      CrashLoopGuard.Watch killer = next.watch(FIRST);
      CrashLoopGuard.Watch neighbour = next.watch(FIRST + 1);
      killer.inTurn(
          () -> {
            killer.beforeReplay();
            return new CompletableFuture<>();
          });
      assertThat(neighbour.inTurn(() -> completedFuture("ran"))).isNotDone();
    }
    assertThat(inCluster().watch(FIRST).isGuilty()).isTrue();
    assertThat(inCluster().watch(FIRST + 1).isGuilty()).isFalse();
  }

  @Test
  void aSuspectThatHangsHoldsUpTheOthersForTenSeconds() throws IOException {
    CrashLoopGuard guard = alone();
    guard.watch(FIRST).inTurn(CompletableFuture::new);
    CompletionStage<String> next = guard.watch(FIRST + 1).inTurn(() -> completedFuture("ran"));
    clock.advance(Duration.ofMillis(9999));
    assertThat(next).isNotDone();
    clock.advance(Duration.ofMillis(1));
    assertThat(next).isDone();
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
