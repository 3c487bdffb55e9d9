package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.util.Locale;

/** Trouble that takes too long for CI. Each has servers of its own, under the default conf. */
@SuppressWarnings("ImmutableEnumChecker") // The scripts have no state.
public enum LongFault {
  // The longest come first, so that the run doesn't end with one of them alone.
  SLOW_LEAK(SingleNodeFaults::slowLeak),
  STUCK(SingleNodeFaults::stuck),
  CLUSTER_KILLER(ClusterFaults::killer),
  STOPS_IN_REPLAY(SingleNodeFaults::stopsInReplay),
  REDIS_AWAY(ClusterFaults::redisAway),
  CLUSTER_FREEZE(ClusterFaults::freeze),
  STUCK_LUA(SingleNodeFaults::stuckLua),
  LEAK_WITH_SNAPSHOTS(SingleNodeFaults::leakWithSnapshots),
  SMALL_HEAP(SingleNodeFaults::smallHeap),
  FULL_DISK(SingleNodeFaults::fullDisk),
  FREEZE_LUA(SingleNodeFaults::freezeLua),
  FREEZE(SingleNodeFaults::freeze),
  FAST_LEAK(SingleNodeFaults::fastLeak),
  KILLER(SingleNodeFaults::killer);

  /** {@code deaths} counts the processes that ended by themselves. */
  public record Outcome(Chaos.Outcome play, int deaths) {}

  private interface Script {
    Outcome run(Lab lab, long seed) throws IOException, InterruptedException;
  }

  private final Script script;

  LongFault(Script script) {
    this.script = script;
  }

  /** As in {@code full-disk}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Throws if play doesn't go on after the fault, or the audit fails. */
  public Outcome run(Lab lab, long seed) throws IOException, InterruptedException {
    return script.run(lab, seed);
  }
}
