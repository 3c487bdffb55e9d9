package dev.tactus.core.room;

import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/** Decides when a room's next step runs: at each tick, or else for each input and timer. */
final class StepScheduler {
  /** Match time was {@code base} at the node's time {@code since}. */
  private record MatchClock(long base, long since, boolean runs) {
    long at(long now) {
      return runs ? base + now - since : base;
    }
  }

  private final int hertz;
  private final RoomTicker ticker;
  private final Scheduler clock;
  private final ServiceCell cell;
  private final Message wake;
  private final AtomicBoolean due = new AtomicBoolean();

  private volatile MatchClock time = new MatchClock(0, 0, false);
  private boolean isPaused;
  private boolean isHeld;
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
    time = new MatchClock(matchTime, clock.nanos(), true);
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
    if (isPaused) {
      if (hertz > 0) {
        ticker.meters.skipped().increment();
      }
    } else if (step.test(matchTime()) && hertz > 0) {
      (clock.nanos() <= deadline ? ticker.meters.onTime() : ticker.meters.late()).increment();
    }
  }

  /** Safe on any thread. */
  long matchTime() {
    return time.at(clock.nanos());
  }

  /** Stops the steps, and match time with them. */
  void pause() {
    isPaused = true;
    updateClock();
  }

  void resume() {
    if (isPaused) {
      isPaused = false;
      updateClock();
    }
  }

  /** Stops match time, or lets it run. Inputs still get their steps. */
  void setHeld(boolean held) {
    isHeld = held;
    updateClock();
  }

  private void updateClock() {
    long now = clock.nanos();
    time = new MatchClock(time.at(now), now, !isPaused && !isHeld);
    wakeAt(TimerQueue.NEVER);
    if (!isPaused) {
      onWork();
    }
  }

  /** For a room that doesn't tick: its next timer, in match time. */
  void wakeAt(long matchTime) {
    long wanted = time.runs() ? matchTime : TimerQueue.NEVER;
    if (wanted != timerAt) {
      cell.timers().cancel(timer);
      timerAt = wanted;
      timer =
          timerAt == TimerQueue.NEVER
              ? 0
              : cell.timers().at(time.since() - time.base() + timerAt, this::wakeSoon);
    }
  }
}
