package dev.tactus.core.match;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Timers;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A room's timers, on match time. One that is set in a step never fires in that step. */
final class MatchTimers implements Timers {
  private static final int LIMIT = 100_000;

  /** A timer with a {@code message} goes to a named handler, so it can be saved. */
  private record Timer(
      long id, long deadline, long period, Runnable callback, Input.@Nullable Letter message) {
    Timer at(long time) {
      return new Timer(id, time, period, callback, message);
    }

    /** Whether two constructors set the same timer. Callbacks can't be compared. */
    boolean isSetLike(Timer other) {
      return deadline == other.deadline
          && period == other.period
          && Objects.equals(message, other.message);
    }

    Snapshot.Timer saved() {
      Snapshot.Timer.Builder saved = Snapshot.Timer.newBuilder().setId(id).setDeadline(deadline);
      Optional.ofNullable(message).ifPresent(saved::setLetter);
      return saved.build();
    }
  }

  private final Outbox outbox;
  private final Handlers handlers;
  private final LongSupplier now;
  private final TreeSet<Timer> queue =
      new TreeSet<>(Comparator.comparingLong(Timer::deadline).thenComparingLong(Timer::id));
  private final Map<Long, Timer> byId = new HashMap<>();
  private List<Timer> ofConstructor = List.of();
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

  long schedule(Duration delay, Input.Letter message) {
    return set(Durations.nanos(delay), 0, () -> handlers.onMessage(message), message);
  }

  private long set(long delay, long period, Runnable callback, Input.@Nullable Letter message) {
    outbox.requireStep();
    if (queue.size() >= LIMIT) {
      throw new IllegalStateException("a room has at most " + LIMIT + " timers");
    }
    long deadline = now.getAsLong() + Math.max(1, delay);
    keep(new Timer(++lastId, deadline, period, requireNonNull(callback, "callback"), message));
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
    ofConstructor = List.copyOf(queue);
    lastOfConstructor = lastId;
    // Leaves ids free for a later build's constructor, which may set more timers.
    lastId = Math.max(lastId, LIMIT);
  }

  List<Runnable> callbacksOfConstructor() {
    return ofConstructor.stream()
        .filter(timer -> timer.message() == null)
        .map(Timer::callback)
        .toList();
  }

  private boolean canSave(Timer timer) {
    return timer.message() != null || timer.id() <= lastOfConstructor;
  }

  boolean canSave() {
    return unsaveable == 0;
  }

  void save(Snapshot.Builder snapshot) {
    snapshot.setLastTimer(lastId);
    queue.forEach(timer -> snapshot.addTimers(timer.saved()));
  }

  /**
   * These timers, for restoring in another build whose constructor has just set {@code next}. If
   * both builds set the same timer, it keeps its remaining time, and doesn't fire again if it
   * already has. The new build's other timers start now.
   */
  List<Snapshot.Timer> savedFor(MatchTimers next) {
    List<Timer> unclaimed = new ArrayList<>(ofConstructor);
    List<Timer> carried = new ArrayList<>();
    for (Timer timer : next.ofConstructor) {
      Optional<Timer> twin = unclaimed.stream().filter(timer::isSetLike).findFirst();
      if (twin.isEmpty()) {
        carried.add(timer.at(now.getAsLong() + timer.deadline()));
      } else {
        unclaimed.remove(twin.get());
        Optional.ofNullable(byId.get(twin.get().id()))
            .ifPresent(pending -> carried.add(timer.at(pending.deadline())));
      }
    }
    queue.stream().filter(timer -> timer.id() > lastOfConstructor).forEach(carried::add);
    return carried.stream().map(Timer::saved).toList();
  }

  void restore(Snapshot snapshot) {
    Map<Long, Timer> constructed = Map.copyOf(byId);
    queue.clear();
    byId.clear();
    lastId = snapshot.getLastTimer();
    for (Snapshot.Timer saved : snapshot.getTimersList()) {
      Input.Letter message = saved.getLetter();
      Timer timer =
          saved.hasLetter()
              ? new Timer(saved.getId(), 0, 0, () -> handlers.onMessage(message), message)
              : requireNonNull(constructed.get(saved.getId()), "the constructor set other timers");
      keep(timer.at(saved.getDeadline()));
    }
  }
}
