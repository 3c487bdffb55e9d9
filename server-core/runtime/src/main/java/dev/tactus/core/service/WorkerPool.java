package dev.tactus.core.service;

import dev.tactus.core.timer.Scheduler;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A work-stealing pool for mailboxes.
 *
 * <p>A {@code ForkJoinPool} empties a worker's own queue before it looks at any other, so services
 * that keep each other busy would starve requests from the network.
 */
public final class WorkerPool extends Workers implements AutoCloseable {
  final Queue<Mailbox> shared = new ConcurrentLinkedQueue<>();
  final AtomicInteger sleepers = new AtomicInteger();

  /** Whether an idle worker is watching the others' next slots. */
  final AtomicBoolean isWatched = new AtomicBoolean();

  final List<Worker> workers = new CopyOnWriteArrayList<>();

  /** Former workers, until the callbacks that have held them up return. */
  final List<Worker> replaced = new CopyOnWriteArrayList<>();

  volatile boolean wantsWatch;

  private final Runnable wakeForShared = this::wakeForShared;
  private final Scheduler clock;
  private final StuckCallbackMonitor monitor;
  private int threadsMade;

  public WorkerPool(int threads, Scheduler clock) {
    this.clock = clock;
    while (threadsMade < threads) {
      workers.add(new Worker.Padded(this, threadsMade++, clock, 0));
    }
    workers.forEach(Thread::start);
    monitor = new StuckCallbackMonitor(this, clock);
    clock.repeat(StuckCallbackMonitor.INTERVAL, monitor::check);
    new Sampler(this, clock, new SplittableRandom(0)).start();
  }

  /** Puts a new worker in the place of one, which ends when its callback returns. */
  synchronized void replace(Worker held) {
    if (!held.isRetired()) {
      Worker next = new Worker.Padded(this, threadsMade++, clock, held.busyNanos());
      workers.set(workers.indexOf(held), next);
      replaced.add(held);
      held.retire();
      next.start();
    }
  }

  @Override
  public void renewThreads() {
    workers.forEach(this::replace);
  }

  void share(Mailbox ready) {
    shared.add(ready);
    wakeIfAsleep();
  }

  @Override
  public Optional<String> trouble() {
    return monitor.trouble();
  }

  @Override
  void schedule(Mailbox ready) {
    Thread sender = Thread.currentThread();
    if (sender instanceof Worker worker && worker.isOf(this)) {
      if (worker.putInNextSlot(ready)) {
        wakeIfAsleep();
      } else if (sleepers.get() > 0 && !isWatched.get()) {
        wakeToWatch();
      }
      return;
    }
    shared.add(ready);
    if (sender instanceof BatchingThread burst) {
      burst.afterBurst(wakeForShared);
    } else {
      wakeIfAsleep();
    }
  }

  @Override
  void hurry() {
    wakeForShared();
  }

  private void wakeIfAsleep() {
    // The fence pairs with a worker that counts itself as a sleeper and then checks the queues
    // again.
    VarHandle.fullFence();
    if (sleepers.get() > 0) {
      wakeOne();
    }
  }

  /** Wakes one worker for each waiting mailbox, while any are asleep. */
  private void wakeForShared() {
    for (Iterator<Mailbox> waiting = shared.iterator();
        waiting.hasNext() && sleepers.get() > 0;
        waiting.next()) {
      wakeOne();
    }
  }

  /**
   * A woken worker rarely finds the next slot still full, since its owner runs it next. The flag
   * tells it to watch anyway.
   */
  void wakeToWatch() {
    wantsWatch = true;
    wakeOne();
  }

  private void wakeOne() {
    for (Worker worker : workers) {
      if (worker.wake()) {
        return;
      }
    }
  }

  @Override
  public long meanBusyNanos() {
    return workers.stream().mapToLong(worker -> worker.busyNanos() / workers.size()).sum();
  }

  @Override
  public boolean await(Future<?> outcome, Duration limit) {
    try {
      outcome.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException ignored) {
      // The caller reads the outcome itself.
    }
    return outcome.isDone();
  }

  @Override
  public synchronized void close() {
    workers.forEach(Worker::retire);
  }
}
