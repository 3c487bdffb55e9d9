package dev.tactus.core.timer;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.TactusException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One owner's timers, ordered by deadline and then by creation. It has no clock and no thread: the
 * owner passes in the time. Not thread-safe.
 *
 * <p>A cancelled timer stays in the queue until it comes first or most timers are cancelled, so
 * cancelling takes amortised constant time.
 */
public final class TimerQueue {
  public static final int LIMIT = 2_000_000;
  public static final long NEVER = Long.MAX_VALUE;

  private static final long SHORTEST_PERIOD = Duration.ofMillis(1).toNanos();
  private static final int MIN_SWEEP_SIZE = 16;

  private final TimerSlots slots = new TimerSlots();
  private final DeadlineQueue deadlines = new DeadlineQueue();

  private record Repeating(long period, Runnable callback) implements Runnable {
    @Override
    public void run() {
      callback.run();
    }
  }

  /** Sets a one-shot timer and returns its id, which is above 0. */
  public long once(long deadline, Runnable callback) {
    if (slots.size() >= LIMIT) {
      throw new TactusException(503, "overloaded", "Over " + LIMIT + " timers and open calls.");
    }
    long id = slots.add(requireNonNull(callback, "callback"));
    deadlines.add(deadline, id);
    return id;
  }

  /** Sets a timer for {@code now + period} and each period after, and returns its id. */
  public long repeating(long now, long period, Runnable callback) {
    return once(
        now + period, new Repeating(requirePeriod(period), requireNonNull(callback, "callback")));
  }

  public static long requirePeriod(long nanos) {
    if (nanos < SHORTEST_PERIOD) {
      throw new IllegalArgumentException("a repeating timer's period must be 1 ms or more");
    }
    return nanos;
  }

  /** Null if the timer has fired or was cancelled. */
  public @Nullable Runnable callbackOf(long id) {
    return slots.has(id) ? slots.get(id) : null;
  }

  public boolean cancel(long id) {
    if (!slots.has(id)) {
      return false;
    }
    slots.remove(id);
    if (deadlines.firstId() == id) {
      deadlines.removeFirst();
    }
    if (deadlines.size() > 2 * slots.size() + MIN_SWEEP_SIZE) {
      deadlines.retain(slots::has);
    }
    return true;
  }

  public boolean hasOneShot() {
    return slots.anyMatch(callback -> !(callback instanceof Repeating));
  }

  /** The earliest deadline, or {@link #NEVER}. */
  public long nextDeadline() {
    while (deadlines.size() > 0 && !slots.has(deadlines.firstId())) {
      deadlines.removeFirst();
    }
    return deadlines.size() == 0 ? NEVER : deadlines.firstDeadline();
  }

  /** Takes the callback of the earliest timer that is due, for the owner to run at once. */
  public @Nullable Runnable pollDue(long now) {
    long deadline = nextDeadline();
    if (deadline > now) {
      return null;
    }
    long id = deadlines.firstId();
    deadlines.removeFirst();
    Runnable callback = slots.get(id);
    if (callback instanceof Repeating timer) {
      deadlines.add(deadline + timer.period() * ((now - deadline) / timer.period() + 1), id);
    } else {
      slots.remove(id);
    }
    return callback;
  }
}
