package dev.tactus.lua.vm;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * How much of its limit a callback has used. It counts the thread's CPU time, so a frozen or busy
 * machine uses up none. Counting starts at the first reading, so a short callback reads no clock.
 */
final class RunTime {
  private final long limitNanos;
  private final LongSupplier cpuNanos;
  private boolean isCounting;
  private long lastReading;
  private long usedNanos;

  RunTime(Duration limit) {
    this(limit, () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
  }

  RunTime(Duration limit, LongSupplier cpuNanos) {
    this.limitNanos = limit.toNanos();
    this.cpuNanos = cpuNanos;
  }

  void restart() {
    isCounting = false;
    usedNanos = 0;
  }

  /** The time since the restart, as a multiple of the limit. */
  double read() {
    long now = cpuNanos.getAsLong();
    if (isCounting) {
      // A paused virtual machine may charge the pause to the thread, so no one gap is believed.
      usedNanos += Math.min(now - lastReading, limitNanos / 2);
    }
    isCounting = true;
    lastReading = now;
    return (double) usedNanos / limitNanos;
  }
}
