package dev.tactus.core.service;

import dev.tactus.core.log.Labelled;
import dev.tactus.core.timer.Scheduler;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.atomic.SpmcAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * One thread of the pool. It prefers mailboxes that it woke itself, whose data is in its cache. The
 * last one that it woke goes into its next slot and runs next, so a call and its reply stay on one
 * thread and wake no other.
 */
sealed class Worker extends Thread implements Labelled {
  private static final int OWN_QUEUE_LENGTH = 1024;

  /** The others' queues come first this often, so no mailbox waits on a blocked worker. */
  private static final int STEALING_TURNS = 16;

  /** After this many turns in a row from the next slot, the queues get a turn. */
  private static final int MAX_SLOT_RUNS = 64;

  /** How long a mailbox may wait in a busy worker's next slot before an idle one takes it. */
  private static final long SLOT_WAIT_NANOS = 200_000;

  private static final AtomicReferenceFieldUpdater<Worker, Mailbox> NEXT_SLOT =
      AtomicReferenceFieldUpdater.newUpdater(Worker.class, Mailbox.class, "nextSlot");
  private static final AtomicReferenceFieldUpdater<Worker, Mailbox> CURRENT =
      AtomicReferenceFieldUpdater.newUpdater(Worker.class, Mailbox.class, "current");
  private static final AtomicLongFieldUpdater<Worker> SLOT_FILLS =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "slotFills");
  private static final AtomicLongFieldUpdater<Worker> CALLBACKS =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "callbacks");

  private final WorkerPool pool;
  private final Scheduler clock;
  private final Queue<Mailbox> own = new SpmcAtomicArrayQueue<>(OWN_QUEUE_LENGTH);
  private final AtomicBoolean asleep = new AtomicBoolean();

  /** It ends after its current turn, since it has been replaced or the pool has closed. */
  private volatile boolean isRetired;

  // These are written for every message, so they must not share a cache line with data that other
  // threads read.
  private volatile @Nullable Mailbox nextSlot;
  private volatile @Nullable Mailbox current;
  private volatile long slotFills;
  private volatile long callbacks;

  /**
   * While asleep, the total time spent awake. While awake, that total minus the time of waking,
   * minus one, which is negative.
   */
  private volatile long busyMark;

  private int turns;
  private int queueTurns;
  private int victim;
  private int slotRuns;

  /** The value of {@link #slotFills} when the watching worker last looked. */
  private long slotFillsSeen;

  /**
   * Padding against false sharing. A subclass's fields are laid out last, so they separate a worker
   * from the next object in the heap.
   */
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  static final class Padded extends Worker {
    private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;

    Padded(WorkerPool pool, int number, Scheduler clock, long busyNanos) {
      super(pool, number, clock, busyNanos);
    }
  }

  private Worker(WorkerPool pool, int number, Scheduler clock, long busyNanos) {
    super(null, null, "worker-" + number, DeepStack.BYTES, false);
    this.pool = pool;
    this.clock = clock;
    this.busyMark = busyNanos;
    setDaemon(true);
  }

  /** Tells the monitor that the calling thread has moved on to another callback. */
  static void noteCallback() {
    if (Thread.currentThread() instanceof Worker worker) {
      CALLBACKS.lazySet(worker, worker.callbacks + 1);
    }
  }

  /** Checks before it writes, because a read is cheaper than the GC write barrier. */
  static void useClassLoader(ClassLoader loader) {
    Thread thread = Thread.currentThread();
    if (!loader.equals(thread.getContextClassLoader())) {
      thread.setContextClassLoader(loader);
    }
  }

  @Override
  public void run() {
    ClassLoader host = getContextClassLoader();
    while (!isRetired) {
      busyMark = busyMark - clock.nanos() - 1;
      for (Mailbox mailbox; !isRetired && (mailbox = next()) != null; ) {
        CURRENT.lazySet(this, mailbox);
        if (mailbox.runTurn()) {
          requeue(mailbox);
        }
      }
      CURRENT.lazySet(this, null);
      setContextClassLoader(host);
      busyMark = busyNanos();
      sleepUntilNeeded();
    }
    handOverQueue();
  }

  void retire() {
    isRetired = true;
    wake();
    handOverQueue();
  }

  boolean isRetired() {
    return isRetired;
  }

  /** Gives the pool the mailboxes that only this worker knows of. Safe on any thread. */
  void handOverQueue() {
    Optional.ofNullable(NEXT_SLOT.getAndSet(this, null)).ifPresent(pool::share);
    for (Mailbox waiting = own.poll(); waiting != null; waiting = own.poll()) {
      pool.share(waiting);
    }
  }

  /**
   * Ends this callback by force, if it is still running. Only a stop gets the core of an endless
   * loop back, and it is safe enough because the callback's service is thrown away.
   */
  @SuppressWarnings({"deprecation", "removal"})
  void abort(long callback) {
    if (callbacks == callback && current != null) {
      // Java 20 and later can't stop a thread.
      if (Runtime.version().feature() < 20) {
        stop();
      } else {
        interrupt();
      }
    }
  }

  /** Puts a mailbox that has had its turn behind those that were woken from outside the pool. */
  private void requeue(Mailbox mailbox) {
    if (!pool.shared.isEmpty() || !own.offer(mailbox)) {
      pool.shared.add(mailbox);
    }
  }

  /** Every other turn goes to the shared queue, so busy services here can't starve it. */
  private @Nullable Mailbox next() {
    Mailbox mailbox = ++turns % 2 != 0 ? pool.shared.poll() : null;
    if (mailbox == null && ++slotRuns < MAX_SLOT_RUNS) {
      mailbox = takeNextSlot();
    }
    if (mailbox != null) {
      return mailbox;
    }
    slotRuns = 0;
    Mailbox slotted = takeNextSlot();
    mailbox = takeQueued();
    if (mailbox == null) {
      return slotted;
    }
    if (slotted != null) {
      requeue(slotted);
    }
    return mailbox;
  }

  private @Nullable Mailbox takeNextSlot() {
    return nextSlot == null ? null : NEXT_SLOT.getAndSet(this, null);
  }

  private @Nullable Mailbox takeQueued() {
    Mailbox mailbox = ++queueTurns % STEALING_TURNS == 0 ? steal(true) : own.poll();
    if (mailbox == null) {
      mailbox = pool.shared.poll();
    }
    return mailbox != null ? mailbox : steal(false);
  }

  /** Takes a mailbox from the first worker that has one, in round-robin order. */
  private @Nullable Mailbox steal(boolean includeNextSlots) {
    int places = pool.workers.size();
    for (int tried = 0; tried < places; tried++) {
      victim = (victim + 1) % places;
      Worker other = pool.workers.get(victim);
      Mailbox taken = other.own.poll();
      if (taken == null && includeNextSlots) {
        taken = NEXT_SLOT.getAndSet(other, null);
      }
      if (taken != null) {
        return taken;
      }
    }
    return null;
  }

  private void sleepUntilNeeded() {
    pool.sleepers.incrementAndGet();
    asleep.set(true);
    if (isRetired || hasWork()) {
      stopSleeping();
    }
    while (asleep.get()) {
      Thread.interrupted(); // A callback's leftover interrupt would make park spin.
      if ((pool.wantsWatch || anyNextSlotIsFull()) && pool.isWatched.compareAndSet(false, true)) {
        pool.wantsWatch = false;
        watchNextSlots();
      } else if (asleep.get()) {
        LockSupport.park(pool);
      }
    }
  }

  /** Polls while next slots are in use, and takes a mailbox that has waited a whole interval. */
  private void watchNextSlots() {
    for (boolean isBusy = true; isBusy && asleep.get(); ) {
      pool.workers.forEach(worker -> worker.slotFillsSeen = worker.slotFills);
      LockSupport.parkNanos(pool, SLOT_WAIT_NANOS);
      isBusy = false;
      for (Worker worker : pool.workers) {
        if (worker.slotFills != worker.slotFillsSeen) {
          isBusy = true;
        } else {
          Optional.ofNullable(NEXT_SLOT.getAndSet(worker, null)).ifPresent(this::requeue);
        }
      }
      if (hasWork()) {
        stopSleeping();
      }
    }
    pool.isWatched.set(false);
    if (!asleep.get() && anyNextSlotIsFull()) {
      pool.wakeToWatch();
    }
  }

  private boolean anyNextSlotIsFull() {
    for (Worker worker : pool.workers) {
      if (worker.nextSlot != null) {
        return true;
      }
    }
    return false;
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

  boolean isOf(WorkerPool owner) {
    return owner.equals(pool) && !isRetired;
  }

  /** Returns whether this displaced another mailbox, which other workers may now take. */
  boolean putInNextSlot(Mailbox ready) {
    SLOT_FILLS.lazySet(this, slotFills + 1);
    Mailbox displaced = NEXT_SLOT.getAndSet(this, ready);
    if (displaced != null && !own.offer(displaced)) {
      pool.shared.add(displaced);
    }
    return displaced != null;
  }

  long busyNanos() {
    long mark = busyMark;
    return mark >= 0 ? mark : mark + 1 + clock.nanos();
  }

  @Nullable Mailbox current() {
    return current;
  }

  long callbacks() {
    return callbacks;
  }

  @Override
  public @Nullable String currentLabel() {
    Mailbox mailbox = current;
    return mailbox == null ? null : mailbox.label();
  }
}
