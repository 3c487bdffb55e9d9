package dev.tactus.core.service;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Estimates how long each service holds a worker, by looking at the workers now and then, so that
 * no message pays for it. The gaps are exponential: even ones would fall in step with a tick, and
 * see its work always or never. Runs on the clock's thread.
 */
final class Sampler {
  private static final long BUSY_GAP = Duration.ofMillis(5).toNanos();
  private static final long IDLE_GAP = Duration.ofSeconds(1).toNanos();

  /** Workers that are awake for less than one part in so many count as idle. */
  private static final int IDLE_SHARE = 100;

  private final List<Worker> workers;
  private final Scheduler clock;
  private final SplittableRandom random;
  private long lastLook;
  private long lastBusy;

  Sampler(List<Worker> workers, Scheduler clock, SplittableRandom random) {
    this.workers = workers;
    this.clock = clock;
    this.random = random;
  }

  void start() {
    lookAfter(BUSY_GAP);
  }

  private void lookAfter(long meanGap) {
    clock.at(clock.nanos() + (long) (meanGap * random.nextExponential()), () -> look(meanGap));
  }

  /** What a look finds stands for the mean gap, so the sum is fair however that changes. */
  private void look(long meanGap) {
    long busy = 0;
    for (Worker worker : workers) {
      Mailbox running = worker.current();
      if (running != null) {
        running.addBusyTime(meanGap);
      }
      busy += worker.busyNanos();
    }
    long now = clock.nanos();
    boolean isIdle = (busy - lastBusy) * IDLE_SHARE < now - lastLook;
    lastLook = now;
    lastBusy = busy;
    lookAfter(isIdle ? IDLE_GAP : BUSY_GAP);
  }
}
