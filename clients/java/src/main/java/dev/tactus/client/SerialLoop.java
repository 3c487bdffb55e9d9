package dev.tactus.client;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A loop that borrows a thread of a pool while it has tasks. */
final class SerialLoop implements Loop {
  private static final System.Logger LOG = System.getLogger(Client.class.getName());

  /** How many tasks run before other clients get the thread. */
  private static final int BATCH = 64;

  private final ScheduledExecutorService threads;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger count = new AtomicInteger();

  SerialLoop(ScheduledExecutorService threads) {
    this.threads = threads;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (count.getAndIncrement() == 0) {
      threads.execute(this::runBatch);
    }
  }

  private void runBatch() {
    for (int run = 0; run < BATCH; run++) {
      try {
        tasks.remove().run();
      } catch (Throwable failure) {
        LOG.log(System.Logger.Level.ERROR, "A client's task threw", failure);
      }
      if (count.decrementAndGet() == 0) {
        return;
      }
    }
    threads.execute(this::runBatch);
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    AtomicBoolean cancelled = new AtomicBoolean();
    Runnable unlessCancelled =
        () -> {
          if (!cancelled.get()) {
            task.run();
          }
        };
    Future<?> due =
        threads.schedule(() -> execute(unlessCancelled), delay.toNanos(), TimeUnit.NANOSECONDS);
    return () -> {
      cancelled.set(true);
      due.cancel(false);
    };
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }
}
