package dev.tactus.core.timer;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time. Alarms run on one thread, which sleeps until the next is due. */
public final class SystemScheduler implements Scheduler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("timer");

  private final long origin = System.nanoTime();
  private final RunningTime running = new RunningTime(this::elapsedNanos);
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, task -> new Thread(task, "timer"), new ThreadPoolExecutor.DiscardPolicy());

  public SystemScheduler() {
    thread.setRemoveOnCancelPolicy(true);
    long beat = RunningTime.BEAT.toNanos();
    thread.scheduleWithFixedDelay(this::beat, beat, beat, TimeUnit.NANOSECONDS);
  }

  private void beat() {
    Duration frozen = running.beat();
    if (frozen.toSeconds() > 0) {
      LOG.warn("The process was frozen for over {} s, which no timer counts", frozen.toSeconds());
    }
  }

  @Override
  public long nanos() {
    return running.nanos();
  }

  @Override
  public long elapsedNanos() {
    return System.nanoTime() - origin;
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public Alarm at(long deadline, Runnable task) {
    Waiting alarm = new Waiting(deadline, task);
    alarm.schedule();
    return alarm;
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private final class Waiting implements Alarm, Runnable {
    private final long deadline;
    private final Runnable task;
    private @Nullable Future<?> scheduled;

    Waiting(long deadline, Runnable task) {
      this.deadline = deadline;
      this.task = task;
    }

    synchronized void schedule() {
      scheduled = thread.schedule(this, deadline - nanos(), TimeUnit.NANOSECONDS);
    }

    /** The executor's own clock counts freezes, so after one it is early. */
    private synchronized void postpone() {
      if (scheduled != null) {
        schedule();
      }
    }

    @Override
    public void run() {
      try {
        if (nanos() < deadline) {
          postpone();
        } else {
          task.run();
        }
      } catch (Throwable failure) {
        LOG.error("An alarm failed", failure);
      }
    }

    @Override
    public synchronized void cancel() {
      if (scheduled != null) {
        scheduled.cancel(false);
        scheduled = null;
      }
    }
  }
}
