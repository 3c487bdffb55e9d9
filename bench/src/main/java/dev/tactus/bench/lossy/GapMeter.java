package dev.tactus.bench.lossy;

import java.time.Duration;

/** Adds up the time that one player spends in long gaps between states. */
final class GapMeter {
  private final long longestShortNanos;
  private long lastStateAt;
  private long inEndedGaps;

  /** A gap counts if it is over {@code longestShort}, and then counts whole. */
  GapMeter(Duration longestShort, long nanos) {
    longestShortNanos = longestShort.toNanos();
    lastStateAt = nanos;
  }

  void onState(long nanos) {
    inEndedGaps = nanosInGaps(nanos);
    lastStateAt = nanos;
  }

  /** The total so far. It includes a gap that has not ended, so a player who gets nothing shows. */
  long nanosInGaps(long nanos) {
    long open = nanos - lastStateAt;
    return inEndedGaps + (open > longestShortNanos ? open : 0);
  }
}
