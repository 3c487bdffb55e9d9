package dev.tactus.core.timer;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Lets something, such as a warning, happen at most once an interval. Safe on any thread. */
public final class Throttle {
  private final Scheduler clock;
  private final long interval;
  private final AtomicLong opensAt = new AtomicLong();

  public Throttle(Scheduler clock, Duration interval) {
    this.clock = clock;
    this.interval = interval.toNanos();
  }

  public boolean tryPass() {
    long now = clock.nanos();
    long opens = opensAt.get();
    return now >= opens && opensAt.compareAndSet(opens, now + interval);
  }
}
