package dev.tactus.core.timer;

import java.time.Duration;
import java.time.Instant;

/** The node's only source of time. Safe on any thread. */
public interface Scheduler {
  /**
   * Monotonic nanoseconds since the scheduler was made. They leave out the time for which the
   * process was frozen, so that a freeze uses up no deadline.
   */
  long nanos();

  /** As {@link #nanos}, but with the freezes. It is for what other machines measure too. */
  default long elapsedNanos() {
    return nanos();
  }

  /** The wall clock. */
  Instant now();

  /** Runs a brief task once {@link #nanos} reaches {@code deadline}. */
  Alarm at(long deadline, Runnable task);

  default Alarm after(Duration delay, Runnable task) {
    return at(nanos() + Durations.nanos(delay), task);
  }

  /** Runs a brief task again and again, {@code period} apart, for the scheduler's life. */
  default void repeat(Duration period, Runnable task) {
    after(
        period,
        () -> {
          repeat(period, task);
          task.run();
        });
  }

  /** A task that is waiting for its time. */
  interface Alarm {
    Alarm NONE = () -> {};

    void cancel();
  }
}
