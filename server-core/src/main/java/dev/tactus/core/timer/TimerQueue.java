package dev.tactus.core.timer;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.TactusException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * One owner's timers, in deadline order and then in the order set. It has no clock and no thread:
 * the owner says what time it is. Not thread-safe.
 *
 * <p>Cancelling only marks a timer. Marked ones are swept out once they are the majority, so a
 * cancel takes amortised constant time and memory stays in proportion to the live timers.
 */
public final class TimerQueue {
  public static final int LIMIT = 4_000_000;
  public static final long NEVER = Long.MAX_VALUE;
  private static final long SHORTEST_PERIOD = Duration.ofMillis(1).toNanos();
  private static final int SWEEP_FLOOR = 16;

  private final PriorityQueue<Timer> heap = new PriorityQueue<>(2);
  private final Map<Long, Timer> byId = new HashMap<>();
  private long lastId;
  private int cancelled;

  /** Sets a timer that is cancelled by reference, which spares the entry for its id. */
  public Timer add(long deadline, Runnable callback) {
    return enqueue(deadline, 0, callback, false);
  }

  /** Sets a one-shot timer and returns its id. */
  public long once(long deadline, Runnable callback) {
    return enqueue(deadline, 0, callback, true).id;
  }

  /** Sets a timer for {@code now + period} and each period after, and returns its id. */
  public long repeating(long now, long period, Runnable callback) {
    return enqueue(now + period, requirePeriod(period), callback, true).id;
  }

  public static long requirePeriod(long nanos) {
    if (nanos < SHORTEST_PERIOD) {
      throw new IllegalArgumentException("a repeating timer's period must be 1 ms or more");
    }
    return nanos;
  }

  private Timer enqueue(long deadline, long period, Runnable callback, boolean findable) {
    if (heap.size() - cancelled >= LIMIT) {
      throw new TactusException(503, "overloaded", "Over " + LIMIT + " timers and open calls.");
    }
    Timer timer = new Timer(++lastId, deadline, period, requireNonNull(callback, "callback"));
    heap.add(timer);
    if (findable) {
      byId.put(timer.id, timer);
    }
    return timer;
  }

  public boolean cancel(long id) {
    Timer timer = byId.remove(id);
    return timer != null && cancel(timer);
  }

  public boolean cancel(Timer timer) {
    if (timer.callback == null) {
      return false;
    }
    timer.callback = null;
    if (++cancelled > SWEEP_FLOOR && cancelled > heap.size() / 2) {
      heap.removeIf(other -> other.callback == null);
      cancelled = 0;
    }
    return true;
  }

  /** The earliest deadline, or {@link #NEVER}. */
  public long nextDeadline() {
    while (!heap.isEmpty() && heap.element().callback == null) {
      heap.remove();
      cancelled--;
    }
    return heap.isEmpty() ? NEVER : heap.element().deadline;
  }

  /** Takes the callback of the earliest timer that is due, for the owner to run at once. */
  public @Nullable Runnable pollDue(long now) {
    if (nextDeadline() > now) {
      return null;
    }
    Timer timer = heap.remove();
    Runnable callback = timer.callback;
    if (timer.period == 0) {
      timer.callback = null;
      byId.remove(timer.id);
    } else {
      timer.deadline += timer.period * ((now - timer.deadline) / timer.period + 1);
      heap.add(timer);
    }
    return callback;
  }

  /** A timer that has been set. */
  public static final class Timer implements Comparable<Timer> {
    private final long id;
    private final long period;
    private long deadline;
    private @Nullable Runnable callback;

    private Timer(long id, long deadline, long period, Runnable callback) {
      this.id = id;
      this.deadline = deadline;
      this.period = period;
      this.callback = callback;
    }

    @Override
    public int compareTo(Timer other) {
      int order = Long.compare(deadline, other.deadline);
      return order != 0 ? order : Long.compare(id, other.id);
    }
  }
}
