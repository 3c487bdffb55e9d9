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
 * One thread of the pool. It prefers the mailboxes that it woke itself, whose data is in cache. The
 * last of those is its heir, and runs next: so a call and its reply stay on one thread, and wake no
 * other.
 */
sealed class Worker extends Thread implements Labelled {
  private static final int OWN_QUEUE_LENGTH = 1024;

  /** Every so many turns the other queues come first, so none waits on a blocked worker. */
  private static final int STEALING_TURNS = 16;

  /** After so many heirs in a row, the next waits in the queue. */
  private static final int LONGEST_DYNASTY = 64;

  /**
   * How long an heir may wait behind a slow callback, before a worker with nothing to do takes it.
   */
  private static final long NAP_NANOS = 200_000;

  private static final AtomicReferenceFieldUpdater<Worker, Mailbox> HEIR =
      AtomicReferenceFieldUpdater.newUpdater(Worker.class, Mailbox.class, "heir");
  private static final AtomicReferenceFieldUpdater<Worker, Mailbox> CURRENT =
      AtomicReferenceFieldUpdater.newUpdater(Worker.class, Mailbox.class, "current");
  private static final AtomicLongFieldUpdater<Worker> HEIRS =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "heirs");
  private static final AtomicLongFieldUpdater<Worker> CALLBACKS =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "callbacks");

  private final WorkerPool pool;
  private final Scheduler clock;
  private final Queue<Mailbox> own = new SpmcAtomicArrayQueue<>(OWN_QUEUE_LENGTH);
  private final AtomicBoolean asleep = new AtomicBoolean();

  // Written at each message, so they must share no cache line with what another thread reads.
  private volatile @Nullable Mailbox heir;
  private volatile @Nullable Mailbox current;
  private volatile long heirs;
  private volatile long callbacks;

  /** Asleep, the time spent awake so far; awake, that less the time of waking, less one. */
  private volatile long busyMark;

  private int turns;
  private int queueTurns;
  private int victim;
  private int dynasty;

  /** How many heirs it had had when the worker that keeps watch last looked. */
  private long heirsSeen;

  /** A subclass's fields come last, and so keep the next object in the heap at a distance. */
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  static final class Padded extends Worker {
    private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;

    Padded(WorkerPool pool, int number, Scheduler clock) {
      super(pool, number, clock);
    }
  }

  private Worker(WorkerPool pool, int number, Scheduler clock) {
    super(null, null, "worker-" + number, DeepStack.BYTES);
    this.pool = pool;
    this.clock = clock;
    setDaemon(true);
  }

  /** Tells the monitor that the calling thread has moved on to another callback. */
  static void noteCallback() {
    if (Thread.currentThread() instanceof Worker worker) {
      CALLBACKS.lazySet(worker, worker.callbacks + 1);
    }
  }

  /** Reading is cheaper than the collector's bookkeeping for a write. */
  static void useClassLoader(ClassLoader loader) {
    Thread thread = Thread.currentThread();
    if (!loader.equals(thread.getContextClassLoader())) {
      thread.setContextClassLoader(loader);
    }
  }

  @Override
  public void run() {
    ClassLoader host = getContextClassLoader();
    while (!pool.closed) {
      busyMark = busyMark - clock.nanos() - 1;
      for (Mailbox mailbox = next(); mailbox != null && !pool.closed; mailbox = next()) {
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
  }

  /** A mailbox that has had its turn waits behind those that were woken from outside. */
  private void requeue(Mailbox mailbox) {
    if (!pool.shared.isEmpty() || !own.offer(mailbox)) {
      pool.shared.add(mailbox);
    }
  }

  /** The shared queue gets every other turn, however busy services keep this worker's own. */
  private @Nullable Mailbox next() {
    Mailbox mailbox = ++turns % 2 != 0 ? pool.shared.poll() : null;
    if (mailbox == null && ++dynasty < LONGEST_DYNASTY) {
      mailbox = takeHeir();
    }
    if (mailbox != null) {
      return mailbox;
    }
    dynasty = 0;
    Mailbox deposed = takeHeir();
    mailbox = takeQueued();
    if (mailbox == null) {
      return deposed;
    }
    if (deposed != null) {
      requeue(deposed);
    }
    return mailbox;
  }

  private @Nullable Mailbox takeHeir() {
    return heir == null ? null : HEIR.getAndSet(this, null);
  }

  private @Nullable Mailbox takeQueued() {
    Mailbox mailbox = ++queueTurns % STEALING_TURNS == 0 ? steal(true) : own.poll();
    if (mailbox == null) {
      mailbox = pool.shared.poll();
    }
    return mailbox != null ? mailbox : steal(false);
  }

  /** Goes round the workers' queues. */
  private @Nullable Mailbox steal(boolean heirsToo) {
    int places = pool.workers.size();
    for (int tried = 0; tried < places; tried++) {
      victim = (victim + 1) % places;
      Worker other = pool.workers.get(victim);
      Mailbox taken = other.own.poll();
      if (taken == null && heirsToo) {
        taken = HEIR.getAndSet(other, null);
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
    if (pool.closed || hasWork()) {
      stopSleeping();
    }
    while (asleep.get()) {
      Thread.interrupted(); // A callback's leftover interrupt would make park spin.
      if ((pool.wantsWatch || anyHasHeir()) && pool.isWatched.compareAndSet(false, true)) {
        pool.wantsWatch = false;
        keepWatch();
      } else if (asleep.get()) {
        LockSupport.park(pool);
      }
    }
  }

  /** Naps for as long as heirs come and go, and takes one that has waited through a whole nap. */
  private void keepWatch() {
    for (boolean isBusy = true; isBusy && asleep.get(); ) {
      pool.workers.forEach(worker -> worker.heirsSeen = worker.heirs);
      LockSupport.parkNanos(pool, NAP_NANOS);
      isBusy = false;
      for (Worker worker : pool.workers) {
        if (worker.heirs != worker.heirsSeen) {
          isBusy = true;
        } else {
          Optional.ofNullable(HEIR.getAndSet(worker, null)).ifPresent(this::requeue);
        }
      }
      if (hasWork()) {
        stopSleeping();
      }
    }
    pool.isWatched.set(false);
    if (!asleep.get() && anyHasHeir()) {
      pool.wakeToWatch();
    }
  }

  private boolean anyHasHeir() {
    for (Worker worker : pool.workers) {
      if (worker.heir != null) {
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
    return owner.equals(pool);
  }

  /** Makes a mailbox the heir, and returns whether that has left one for other workers to take. */
  boolean keep(Mailbox ready) {
    HEIRS.lazySet(this, heirs + 1);
    Mailbox displaced = HEIR.getAndSet(this, ready);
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
