package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Timers;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** A room's timers, on match time. One that is set in a step never fires in that step. */
final class MatchTimers implements Timers {
  private static final int LIMIT = 100_000;

  private record Timer(long id, long deadline, long period, Runnable callback) {}

  private final Outbox outbox;
  private final LongSupplier now;
  private final TreeSet<Timer> queue =
      new TreeSet<>(Comparator.comparingLong(Timer::deadline).thenComparingLong(Timer::id));
  private final Map<Long, Timer> byId = new HashMap<>();
  private long lastId;

  MatchTimers(Outbox outbox, LongSupplier now) {
    this.outbox = outbox;
    this.now = now;
  }

  @Override
  public long after(Duration delay, Runnable callback) {
    return set(Durations.nanos(delay), 0, callback);
  }

  @Override
  public long every(Duration period, Runnable callback) {
    long nanos = TimerQueue.requirePeriod(Durations.nanos(period));
    return set(nanos, nanos, callback);
  }

  private long set(long delay, long period, Runnable callback) {
    outbox.requireStep();
    if (queue.size() >= LIMIT) {
      throw new IllegalStateException("a room has at most " + LIMIT + " timers");
    }
    long deadline = now.getAsLong() + Math.max(1, delay);
    keep(new Timer(++lastId, deadline, period, requireNonNull(callback, "callback")));
    return lastId;
  }

  private void keep(Timer timer) {
    queue.add(timer);
    byId.put(timer.id(), timer);
  }

  @Override
  public boolean cancel(long id) {
    outbox.requireStep();
    Timer timer = byId.remove(id);
    return timer != null && queue.remove(timer);
  }

  long nextDeadline() {
    return queue.isEmpty() ? TimerQueue.NEVER : queue.first().deadline();
  }

  /** Takes the callback of the earliest timer, which must be due. */
  Runnable takeDue() {
    Timer timer = queue.first();
    cancel(timer.id());
    if (timer.period() > 0) {
      long periods = (now.getAsLong() - timer.deadline()) / timer.period() + 1;
      long next = timer.deadline() + periods * timer.period();
      keep(new Timer(timer.id(), next, timer.period(), timer.callback()));
    }
    return timer.callback();
  }
}
