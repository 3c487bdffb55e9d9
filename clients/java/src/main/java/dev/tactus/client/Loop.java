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

  long nanos();

  interface Timer {
    Timer NONE = () -> {};

    void cancel();
  }
}
