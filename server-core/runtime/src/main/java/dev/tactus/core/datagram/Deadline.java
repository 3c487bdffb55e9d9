package dev.tactus.core.datagram;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;

/**
 * A time that is put off with nearly every packet, and so must cost little to move. Its alarm stays
 * where it is, and looks at the time again when it rings. Safe on any thread.
 */
final class Deadline {
  private static final long NEVER = Long.MAX_VALUE;

  /** Alarms first ring at a multiple of this, so that many channels share one wake-up. */
  private static final long GRID = Duration.ofMillis(100).toNanos();

  private final Scheduler clock;
  private final Runnable onDue;
  private Scheduler.Alarm alarm = Scheduler.Alarm.NONE;
  private long alarmAt = NEVER;
  private long dueAt = NEVER;

  Deadline(Scheduler clock, Runnable onDue) {
    this.clock = clock;
    this.onDue = onDue;
  }

  synchronized void set(long time) {
    dueAt = time;
    if (time < alarmAt) {
      alarm.cancel();
      long onGrid = time - time % GRID;
      alarmAt = onGrid > clock.nanos() ? onGrid : time;
      alarm = clock.at(alarmAt, this::ring);
    }
  }

  private void ring() {
    synchronized (this) {
      alarmAt = NEVER;
      if (clock.nanos() < dueAt) {
        set(dueAt);
        return;
      }
    }
    onDue.run();
  }
}
