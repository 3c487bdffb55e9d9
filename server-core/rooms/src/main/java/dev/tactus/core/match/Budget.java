package dev.tactus.core.match;

import java.time.Duration;

/**
 * How much state each of a room's viewers may be sent.
 *
 * @param bytes for each round, which lasts from one sync to the next
 * @param ticks in a round; 0 if the room doesn't tick
 */
public record Budget(long bytes, Duration round, int ticks) {
  private static final int LEAST_BYTES = 32;
  private static final Duration ROUND_WITHOUT_TICKS = Duration.ofMillis(50);

  static Budget of(int bytesPerTick, int tickHertz, int syncEvery) {
    if (bytesPerTick < LEAST_BYTES) {
      throw new IllegalArgumentException(
          "a budget has at least " + LEAST_BYTES + " bytes, not " + bytesPerTick);
    }
    return tickHertz == 0
        ? new Budget(bytesPerTick, ROUND_WITHOUT_TICKS, 0)
        : new Budget(
            (long) bytesPerTick * syncEvery,
            Duration.ofSeconds(syncEvery).dividedBy(tickHertz),
            syncEvery);
  }
}
