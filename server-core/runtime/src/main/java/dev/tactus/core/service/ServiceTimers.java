package dev.tactus.core.service;

import dev.tactus.api.Timers;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.TimerQueue;
import java.time.Duration;

/** A service's timers and call deadlines. They all share one alarm of the node's clock. */
public final class ServiceTimers implements Timers {
  private final ServiceCell cell;
  private final Scheduler clock;
  private final TimerQueue queue = new TimerQueue();
  private Scheduler.Alarm alarm = Scheduler.Alarm.NONE;
  private long alarmAt = TimerQueue.NEVER;

  ServiceTimers(ServiceCell cell, Scheduler clock) {
    this.cell = cell;
    this.clock = clock;
  }

  @Override
  public long after(Duration delay, Runnable callback) {
    return at(clock.nanos() + Durations.nanos(delay), callback);
  }

  /** As {@link #after}, at a time of the node's clock. */
  public long at(long deadline, Runnable callback) {
    cell.requireOwnTurn();
    return add(deadline, cell.key.carryInto(callback));
  }

  @Override
  public long every(Duration period, Runnable callback) {
    cell.requireOwnTurn();
    cell.key.noteChange();
    long id = queue.repeating(clock.nanos(), Durations.nanos(period), callback);
    setAlarmBy(queue.nextDeadline());
    return id;
  }

  @Override
  public boolean cancel(long id) {
    cell.requireOwnTurn();
    if (queue.callbackOf(id) instanceof CurrentKey.Carried carried) {
      carried.cancel();
    }
    return queue.cancel(id);
  }

  long add(long deadline, Runnable callback) {
    long id = queue.once(deadline, callback);
    setAlarmBy(deadline);
    return id;
  }

  boolean hasOneShot() {
    return queue.hasOneShot();
  }

  void close() {
    alarm.cancel();
  }

  private void setAlarmBy(long deadline) {
    if (deadline < alarmAt) {
      alarm.cancel();
      alarmAt = deadline;
      alarm = clock.at(deadline, () -> cell.post(this::fireDue));
    }
  }

  private void fireDue() {
    alarm.cancel();
    alarmAt = Long.MIN_VALUE; // Callbacks set no alarm; one is set below.
    long now = clock.nanos();
    for (int fired = 0; fired < Mailbox.MESSAGES_PER_TURN; fired++) {
      Runnable due = queue.pollDue(now);
      if (due == null) {
        alarmAt = TimerQueue.NEVER;
        setAlarmBy(queue.nextDeadline());
        return;
      }
      if (!cell.guard(due::run)) {
        return;
      }
    }
    cell.post(this::fireDue);
  }
}
