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

  /**
   * Whatever {@code -Xss} says: native code, such as Lua, would overrun a small stack and crash.
   */
  private static final long STACK_BYTES = 2 << 20;

  /** Every so many turns the other queues come first, so none waits on a blocked worker. */
  private static final int STEALING_TURNS = 16;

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
    super(null, null, "worker-" + number, STACK_BYTES);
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
        if (mailbox.runTurn()) {
          requeue(mailbox);
        }
      }
      current.setRelease(null);
      setContextClassLoader(host);
      busyMark = busyNanos();
      sleepUntilNeeded();
    }
  }

  /** A mailbox that has had its turn waits behind those that were woken from outside. */
  private void requeue(Mailbox mailbox) {
    if (!pool.shared.isEmpty() || !own.offer(mailbox)) {
      pool.shared.add(mailbox);
    }
  }

  /** The shared queue gets every other turn, however busy services keep this worker's own. */
  private @Nullable Mailbox next() {
    Mailbox mailbox = null;
    if (++turns % 2 != 0) {
      mailbox = pool.shared.poll();
    } else if (turns % STEALING_TURNS == 0) {
      mailbox = steal();
    }
    if (mailbox == null) {
      mailbox = own.poll();
    }
    if (mailbox == null) {
      mailbox = pool.shared.poll();
    }
    return mailbox != null ? mailbox : steal();
  }

  /** Goes round the workers' queues. */
  private @Nullable Mailbox steal() {
    int places = pool.workers.size();
    for (int tried = 0; tried < places; tried++) {
      victim = (victim + 1) % places;
      Mailbox taken = pool.workers.get(victim).own.poll();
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

  @Nullable Mailbox current() {
    return current.get();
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
