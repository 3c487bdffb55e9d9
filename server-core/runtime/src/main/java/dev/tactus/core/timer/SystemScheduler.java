package dev.tactus.core.timer;

import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real time. Alarms run on one thread, which sleeps until the next is due. */
public final class SystemScheduler implements Scheduler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("timer");

  private final long origin = System.nanoTime();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, task -> new Thread(task, "timer"), new ThreadPoolExecutor.DiscardPolicy());

  public SystemScheduler() {
    thread.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanos() {
    return System.nanoTime() - origin;
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public Alarm at(long deadline, Runnable task) {
    Future<?> alarm =
        thread.schedule(() -> runAlarm(task), deadline - nanos(), TimeUnit.NANOSECONDS);
    return () -> alarm.cancel(false);
  }

  private static void runAlarm(Runnable task) {
    try {
      task.run();
    } catch (Throwable failure) {
      LOG.error("An alarm failed", failure);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
