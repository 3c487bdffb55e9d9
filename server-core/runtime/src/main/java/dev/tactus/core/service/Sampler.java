package dev.tactus.core.service;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * Estimates each service's CPU time by sampling the workers, so that messages pay nothing for it.
 * The gaps between samples are random, because a fixed gap could fall in step with a tick and see
 * its work always or never. Runs on the clock's thread.
 */
final class Sampler {
  private static final long BUSY_GAP = Duration.ofMillis(5).toNanos();
  private static final long IDLE_GAP = Duration.ofSeconds(1).toNanos();

  /** Workers count as idle if they are awake for less than 1/IDLE_SHARE of the time. */
  private static final int IDLE_SHARE = 100;

  private final WorkerPool pool;
  private final Scheduler clock;
  private final SplittableRandom random;
  private long lastSample;
  private long lastBusy;

  Sampler(WorkerPool pool, Scheduler clock, SplittableRandom random) {
    this.pool = pool;
    this.clock = clock;
    this.random = random;
  }

  void start() {
    sampleAfter(BUSY_GAP);
  }

  private void sampleAfter(long meanGap) {
    clock.at(clock.nanos() + (long) (meanGap * random.nextExponential()), () -> sample(meanGap));
  }

  /** Each sample is weighted by the mean gap, so the totals stay unbiased when that gap changes. */
  private void sample(long meanGap) {
    long busy = 0;
    for (Worker worker : pool.workers) {
      charge(worker, meanGap);
      busy += worker.busyNanos();
    }
    pool.replaced.forEach(worker -> charge(worker, meanGap));
    long now = clock.nanos();
    boolean isIdle = pool.replaced.isEmpty() && (busy - lastBusy) * IDLE_SHARE < now - lastSample;
    lastSample = now;
    lastBusy = busy;
    sampleAfter(isIdle ? IDLE_GAP : BUSY_GAP);
  }

  private static void charge(Worker worker, long nanos) {
    Mailbox running = worker.current();
    if (running != null) {
      running.addBusyTime(nanos);
    }
  }
}
