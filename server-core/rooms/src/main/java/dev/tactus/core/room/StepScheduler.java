package dev.tactus.core.room;

import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/** Decides when a room's next step runs: at each tick, or else for each input and timer. */
final class StepScheduler {
  private static final long NOT_PAUSED = -1;

  private final int hertz;
  private final RoomTicker ticker;
  private final Scheduler clock;
  private final ServiceCell cell;
  private final Message wake;
  private final AtomicBoolean due = new AtomicBoolean();

  /** The node's time at which match time was zero. */
  private long origin;

  private long pausedAt = NOT_PAUSED;
  private volatile long nextTick;
  private long timer;
  private long timerAt = TimerQueue.NEVER;

  /** {@code step} gets the match time, and returns whether the room has made its step. */
  StepScheduler(
      int hertz, RoomTicker ticker, ServiceCell cell, StepWatcher watcher, LongPredicate step) {
    this.hertz = hertz;
    this.ticker = ticker;
    this.clock = ticker.clock;
    this.cell = cell;
    Runnable stepIfAble = () -> wake(step);
    this.wake = () -> watcher.run(cell, stepIfAble);
  }

  void start(long matchTime, boolean stepsAtOnce) {
    origin = clock.nanos() - matchTime;
    if (hertz > 0) {
      cell.own(ticker.add(hertz, this::onTick));
    }
    if (stepsAtOnce) {
      onTick(TimerQueue.NEVER);
    }
  }

  private void onTick(long next) {
    if (due.get()) {
      ticker.meters.skipped().increment();
    } else {
      nextTick = next;
      wakeSoon();
    }
  }

  /** There is something to do, which a room that ticks leaves to its tick. Safe on any thread. */
  void onWork() {
    if (hertz == 0) {
      wakeSoon();
    }
  }

  private void wakeSoon() {
    if (!due.get() && due.compareAndSet(false, true)) {
      cell.post(wake);
    }
  }

  private void wake(LongPredicate step) {
    long deadline = nextTick;
    due.set(false);
    if (pausedAt != NOT_PAUSED) {
      if (hertz > 0) {
        ticker.meters.skipped().increment();
      }
    } else if (step.test(matchTime()) && hertz > 0) {
      (clock.nanos() <= deadline ? ticker.meters.onTime() : ticker.meters.late()).increment();
    }
  }

  long matchTime() {
    return (pausedAt == NOT_PAUSED ? clock.nanos() : pausedAt) - origin;
  }

  /** Stops the steps, and match time with them. */
  void pause() {
    if (pausedAt == NOT_PAUSED) {
      pausedAt = clock.nanos();
      wakeAt(TimerQueue.NEVER);
    }
  }

  void resume() {
    if (pausedAt != NOT_PAUSED) {
      origin += clock.nanos() - pausedAt;
      pausedAt = NOT_PAUSED;
      onWork();
    }
  }

  /** For a room that doesn't tick: its next timer, in match time. */
  void wakeAt(long matchTime) {
    if (matchTime != timerAt) {
      cell.timers().cancel(timer);
      timerAt = matchTime;
      timer = timerAt == TimerQueue.NEVER ? 0 : cell.timers().at(origin + timerAt, this::wakeSoon);
    }
  }
}
