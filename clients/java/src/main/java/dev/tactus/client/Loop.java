package dev.tactus.client;

import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * Runs one client's tasks one at a time and in order, and is its clock.
 *
 * <p>This is not promised API: it is public for the test kit.
 */
@Internal
public interface Loop extends Executor {
  /** Runs the task on the loop after a delay, unless it is cancelled on the loop before that. */
  Timer after(Duration delay, Runnable task);

  default Timer afterMillis(double delay, Runnable task) {
    return after(Duration.ofNanos((long) Math.ceil(Math.max(0, delay) * 1e6)), task);
  }

  /** Safe on any thread, as is the next. */
  long nanos();

  default double millis() {
    return nanos() / 1e6;
  }

  interface Timer {
    Timer NONE = () -> {};

    void cancel();
  }
}
