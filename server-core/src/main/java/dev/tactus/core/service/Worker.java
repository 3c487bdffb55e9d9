package dev.tactus.core.service;

import dev.tactus.core.log.Labelled;
import dev.tactus.core.timer.Scheduler;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.atomic.SpmcAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/** One thread of the pool. It prefers the mailboxes that it woke itself, whose data is in cache. */
final class Worker extends Thread implements Labelled {
  private static final int OWN_QUEUE_LENGTH = 1024;

  /** Every so many turns the other queues come first, so none waits on a busy or blocked worker. */
  private static final int FAIRNESS_TURNS = 16;

  private final WorkerPool pool;
  private final Scheduler clock;
  private final Queue<Mailbox> own = new SpmcAtomicArrayQueue<>(OWN_QUEUE_LENGTH);
  private final AtomicBoolean asleep = new AtomicBoolean();
  private final AtomicLong callbacks = new AtomicLong();
  private final AtomicReference<@Nullable Mailbox> current = new AtomicReference<>();

  /** Asleep, the time spent awake so far; awake, that less the time of waking, less one. */
  private volatile long busyMark;

  private int turns;
  private int victim;

  Worker(WorkerPool pool, int number, Scheduler clock) {
    super("worker-" + number);
    this.pool = pool;
    this.clock = clock;
    setDaemon(true);
  }

  /** Tells the monitor that the calling thread has moved on to another callback. */
  static void noteCallback() {
    if (Thread.currentThread() instanceof Worker worker) {
      worker.callbacks.setRelease(worker.callbacks.getPlain() + 1);
    }
  }

  @Override
  public void run() {
    ClassLoader host = getContextClassLoader();
    while (!pool.closed) {
      busyMark = busyMark - clock.nanos() - 1;
      for (Mailbox mailbox = next(); mailbox != null && !pool.closed; mailbox = next()) {
        current.setRelease(mailbox);
        if (mailbox.runTurn() && !own.offer(mailbox)) {
          pool.schedule(mailbox);
        }
      }
      current.setRelease(null);
      setContextClassLoader(host);
      busyMark = busyNanos();
      sleepUntilNeeded();
    }
  }

  private @Nullable Mailbox next() {
    boolean othersFirst = ++turns % FAIRNESS_TURNS == 0;
    Mailbox mailbox = othersFirst ? takeFromOthers() : null;
    if (mailbox == null) {
      mailbox = own.poll();
    }
    return mailbox != null ? mailbox : takeFromOthers();
  }

  /** Goes round the workers' queues, with the shared one taking every other place. */
  private @Nullable Mailbox takeFromOthers() {
    int places = 2 * pool.workers.size();
    for (int tried = 0; tried < places; tried++) {
      victim = (victim + 1) % places;
      Mailbox taken = (victim % 2 == 0 ? pool.shared : pool.workers.get(victim / 2).own).poll();
      if (taken != null) {
        return taken;
      }
    }
    return null;
  }

  private void sleepUntilNeeded() {
    pool.sleepers.incrementAndGet();
    asleep.set(true);
    if (pool.closed || hasWork()) {
      stopSleeping();
    }
    while (asleep.get()) {
      Thread.interrupted(); // A callback's leftover interrupt would make park spin.
      LockSupport.park(pool);
    }
  }

  private boolean hasWork() {
    for (Worker worker : pool.workers) {
      if (!worker.own.isEmpty()) {
        return true;
      }
    }
    return !pool.shared.isEmpty();
  }

  private boolean stopSleeping() {
    boolean wasAsleep = asleep.get() && asleep.compareAndSet(true, false);
    if (wasAsleep) {
      pool.sleepers.decrementAndGet();
    }
    return wasAsleep;
  }

  boolean wake() {
    boolean wasAsleep = stopSleeping();
    if (wasAsleep) {
      LockSupport.unpark(this);
    }
    return wasAsleep;
  }

  boolean keep(WorkerPool owner, Mailbox ready) {
    return owner.equals(pool) && own.offer(ready);
  }

  long busyNanos() {
    long mark = busyMark;
    return mark >= 0 ? mark : mark + 1 + clock.nanos();
  }

  long callbacks() {
    return callbacks.get();
  }

  @Override
  public @Nullable String currentLabel() {
    Mailbox mailbox = current.get();
    return mailbox == null ? null : mailbox.label();
  }
}
