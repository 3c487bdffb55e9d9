package dev.tactus.core.timer;

import java.time.Duration;

/** Durations as nanoseconds that are safe to add to the clock. */
public final class Durations {
  /** Stands for "never". */
  public static final Duration FOREVER = Duration.ofDays(100 * 365);

  private Durations() {}

  /** Clamped between zero and {@link #FOREVER}. */
  public static long nanos(Duration duration) {
    if (duration.isNegative()) {
      return 0;
    }
    return (duration.compareTo(FOREVER) > 0 ? FOREVER : duration).toNanos();
  }
}
