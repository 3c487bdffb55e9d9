package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Timers;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A room's timers, on match time. One that is set in a step never fires in that step. */
final class MatchTimers implements Timers {
  private static final int LIMIT = 100_000;

  /** One with a {@code letter} goes to a named handler, and so can be saved. */
  private record Timer(
      long id, long deadline, long period, Runnable callback, Input.@Nullable Letter letter) {
    Timer at(long time) {
      return new Timer(id, time, period, callback, letter);
    }
  }

  private final Outbox outbox;
  private final Handlers handlers;
  private final LongSupplier now;
  private final TreeSet<Timer> queue =
      new TreeSet<>(Comparator.comparingLong(Timer::deadline).thenComparingLong(Timer::id));
  private final Map<Long, Timer> byId = new HashMap<>();
  private long lastId;
  private long lastOfConstructor = Long.MAX_VALUE;
  private int unsaveable;

  MatchTimers(Outbox outbox, Handlers handlers, LongSupplier now) {
    this.outbox = outbox;
    this.handlers = handlers;
    this.now = now;
  }

  @Override
  public long after(Duration delay, Runnable callback) {
    return set(Durations.nanos(delay), 0, callback, null);
  }

  @Override
  public long every(Duration period, Runnable callback) {
    long nanos = TimerQueue.requirePeriod(Durations.nanos(period));
    return set(nanos, nanos, callback, null);
  }

  long schedule(Duration delay, Input.Letter letter) {
    return set(Durations.nanos(delay), 0, () -> handlers.hear(letter), letter);
  }

  private long set(long delay, long period, Runnable callback, Input.@Nullable Letter letter) {
    outbox.requireStep();
    if (queue.size() >= LIMIT) {
      throw new IllegalStateException("a room has at most " + LIMIT + " timers");
    }
    long deadline = now.getAsLong() + Math.max(1, delay);
    keep(new Timer(++lastId, deadline, period, requireNonNull(callback, "callback"), letter));
    return lastId;
  }

  private void keep(Timer timer) {
    queue.add(timer);
    byId.put(timer.id(), timer);
    unsaveable += canSave(timer) ? 0 : 1;
  }

  @Override
  public boolean cancel(long id) {
    outbox.requireStep();
    Timer timer = byId.remove(id);
    if (timer == null) {
      return false;
    }
    unsaveable -= canSave(timer) ? 0 : 1;
    return queue.remove(timer);
  }

  long nextDeadline() {
    return queue.isEmpty() ? TimerQueue.NEVER : queue.first().deadline();
  }

  long lastDeadline() {
    return queue.isEmpty() ? 0 : queue.last().deadline();
  }

  /** Takes the callback of the earliest timer, which must be due. */
  Runnable takeDue() {
    Timer timer = queue.first();
    cancel(timer.id());
    if (timer.period() > 0) {
      long periods = (now.getAsLong() - timer.deadline()) / timer.period() + 1;
      keep(timer.at(timer.deadline() + periods * timer.period()));
    }
    return timer.callback();
  }

  /** The constructor runs again before a restore, and sets the same timers under the same ids. */
  void onConstructed() {
    lastOfConstructor = lastId;
  }

  private boolean canSave(Timer timer) {
    return timer.letter() != null || timer.id() <= lastOfConstructor;
  }

  boolean canSave() {
    return unsaveable == 0;
  }

  void save(Snapshot.Builder snapshot) {
    snapshot.setLastTimer(lastId);
    for (Timer timer : queue) {
      Snapshot.Timer.Builder saved =
          snapshot.addTimersBuilder().setId(timer.id()).setDeadline(timer.deadline());
      Optional.ofNullable(timer.letter()).ifPresent(saved::setLetter);
    }
  }

  void restore(Snapshot snapshot) {
    Map<Long, Timer> ofConstructor = Map.copyOf(byId);
    queue.clear();
    byId.clear();
    lastId = snapshot.getLastTimer();
    for (Snapshot.Timer saved : snapshot.getTimersList()) {
      Input.Letter letter = saved.getLetter();
      Timer timer =
          saved.hasLetter()
              ? new Timer(saved.getId(), 0, 0, () -> handlers.hear(letter), letter)
              : requireNonNull(
                  ofConstructor.get(saved.getId()), "the constructor set other timers");
      keep(timer.at(saved.getDeadline()));
    }
  }
}
