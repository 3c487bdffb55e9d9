package dev.tactus.core.timer;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Counts the time in which the process has run. It goes at most {@link #LONGEST_GAP} past its last
 * beat, so every thread that wakes from a freeze reads a time without it. Safe on any thread.
 */
final class RunningTime {
  static final Duration BEAT = Duration.ofMillis(250);

  private static final long LONGEST_GAP = Duration.ofSeconds(1).toNanos();

  /**
   * {@code frozen} is all the time that has been left out, and {@code limit} the latest reading.
   */
  private record Window(long frozen, long limit) {}

  private final LongSupplier elapsed;
  private volatile Window window = new Window(0, LONGEST_GAP);

  /** {@code elapsed} counts nanoseconds from 0, freezes included. */
  RunningTime(LongSupplier elapsed) {
    this.elapsed = elapsed;
  }

  long nanos() {
    Window current = window;
    return Math.min(elapsed.getAsLong() - current.frozen(), current.limit());
  }

  /** Call each {@link #BEAT}, on one thread. Returns how much has been left out since the last. */
  Duration beat() {
    Window last = window;
    long now = elapsed.getAsLong() - last.frozen();
    long missed = Math.max(0, now - last.limit());
    window = new Window(last.frozen() + missed, now - missed + LONGEST_GAP);
    return Duration.ofNanos(missed);
  }
}
