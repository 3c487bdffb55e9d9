package dev.tactus.core.timer;

/** A token bucket that holds one second's worth of messages. Not thread-safe. */
public final class RateLimit {
  private static final long SECOND = 1_000_000_000;

  private final long cost;

  /** When the bucket would be full again. */
  private long fullAt;

  /** A rate of 0 is no limit. */
  public RateLimit(int perSecond) {
    this.cost = perSecond == 0 ? 0 : SECOND / perSecond;
  }

  public boolean tryTake(long now) {
    long next = Math.max(fullAt, now) + cost;
    if (next - now > SECOND) {
      return false;
    }
    fullAt = next;
    return true;
  }
}
