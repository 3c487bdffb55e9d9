package dev.tactus.core.room;

import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.TimerQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/** Decides when a room's next step runs: at each tick, or else for each input and timer. */
final class StepScheduler {
  private static final long NOT_PAUSED = -1;

  private final int hertz;
  private final RoomHost host;
  private final ServiceCell cell;
  private final Message wake;
  private final AtomicBoolean due = new AtomicBoolean();

  /** The node's time at which match time was zero. */
  private long origin;

  private long pausedAt = NOT_PAUSED;
  private volatile long nextBeat;
  private long timer;
  private long timerAt = TimerQueue.NEVER;

  /** {@code step} gets the match time, and returns whether the room has made its step. */
  StepScheduler(int hertz, RoomHost host, ServiceCell cell, LongPredicate step) {
    this.hertz = hertz;
    this.host = host;
    this.cell = cell;
    this.wake = () -> wake(step);
  }

  void start(long matchTime) {
    origin = host.clock.nanos() - matchTime;
    if (hertz > 0) {
      cell.own(host.ticker.add(hertz, this::beat));
    }
  }

  private void beat(long next) {
    if (due.get()) {
      host.ticks.skipped().increment();
    } else {
      nextBeat = next;
      ring();
    }
  }

  /** There is something to do, which a room that ticks leaves to its tick. Safe on any thread. */
  void knock() {
    if (hertz == 0) {
      ring();
    }
  }

  private void ring() {
    if (!due.get() && due.compareAndSet(false, true)) {
      cell.post(wake);
    }
  }

  private void wake(LongPredicate step) {
    long deadline = nextBeat;
    due.set(false);
    if (pausedAt != NOT_PAUSED) {
      if (hertz > 0) {
        host.ticks.skipped().increment();
      }
    } else if (step.test(matchTime()) && hertz > 0) {
      (host.clock.nanos() <= deadline ? host.ticks.onTime() : host.ticks.late()).increment();
    }
  }

  long matchTime() {
    return (pausedAt == NOT_PAUSED ? host.clock.nanos() : pausedAt) - origin;
  }

  /** Stops the steps, and match time with them. */
  void pause() {
    pausedAt = host.clock.nanos();
    wakeAt(TimerQueue.NEVER);
  }

  void resume() {
    if (pausedAt != NOT_PAUSED) {
      origin += host.clock.nanos() - pausedAt;
      pausedAt = NOT_PAUSED;
      knock();
    }
  }

  /** For a room that doesn't tick: its next timer, in match time. */
  void wakeAt(long matchTime) {
    if (matchTime != timerAt) {
      cell.timers().cancel(timer);
      timerAt = matchTime;
      timer = timerAt == TimerQueue.NEVER ? 0 : cell.timers().at(origin + timerAt, this::ring);
    }
  }
}
