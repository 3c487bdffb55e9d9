package dev.tactus.recorder;

import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Shares blocking work among threads. */
final class Parallel {
  private Parallel() {}

  /**
   * Returns when each item is done. The caller takes items too, so it never waits for a thread that
   * the pool doesn't have. The action must not throw.
   */
  static <T> void forEach(Collection<T> items, int threads, Executor pool, Consumer<T> action) {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    Semaphore done = new Semaphore(0);
    Runnable work =
        () -> {
          for (T item = left.poll(); item != null; item = left.poll()) {
            try {
              action.accept(item);
            } finally {
              done.release();
            }
          }
        };
    try {
      for (int helpers = 1; helpers < Math.min(threads, items.size()); helpers++) {
        pool.execute(work);
      }
    } catch (RejectedExecutionException ignored) {
      // This thread does the rest.
    }
    work.run();
    done.acquireUninterruptibly(items.size());
  }
}
