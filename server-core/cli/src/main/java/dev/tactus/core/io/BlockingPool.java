package dev.tactus.core.io;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.DeepStack;
import dev.tactus.core.service.Stages;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A few threads for blocking work, which exist only while there is some. */
public final class BlockingPool implements Executor, AutoCloseable {
  private static final int THREADS = 16;
  private static final int QUEUE_LENGTH = 10_000;

  private final ThreadPoolExecutor threads;

  public BlockingPool(String name) {
    AtomicInteger made = new AtomicInteger();
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(QUEUE_LENGTH),
            task -> daemon(task, name + "-" + made.incrementAndGet()));
    threads.allowCoreThreadTimeOut(true);
  }

  /**
   * A thread would otherwise keep alive the plugin whose code happened to start it, in two ways.
   */
  @SuppressWarnings("removal")
  private static Thread daemon(Runnable task, String name) {
    Thread thread =
        AccessController.doPrivileged(
            (PrivilegedAction<Thread>) () -> DeepStack.thread(task, name));
    thread.setContextClassLoader(BlockingPool.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }

  /** Runs a plugin's work on {@code pool}; a full queue fails the stage with 503. */
  public static <T> CompletionStage<T> submit(Executor pool, ClassLoader plugin, Callable<T> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    try {
      pool.execute(() -> run(work, plugin, outcome));
    } catch (RejectedExecutionException full) {
      outcome.completeExceptionally(
          new TactusException(503, "overloaded", "Too much blocking work is waiting."));
    }
    return outcome;
  }

  /**
   * Runs the queue's tasks on up to so many of the pool's threads, and completes when all have run.
   */
  public static CompletableFuture<Void> drain(Executor pool, Queue<Runnable> tasks, int threads) {
    Runnable lane =
        () -> {
          for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
          }
        };
    return Stages.all(
        IntStream.range(0, Math.min(threads, tasks.size()))
            .mapToObj(i -> CompletableFuture.runAsync(lane, pool))
            .toList());
  }

  private static <T> void run(Callable<T> work, ClassLoader plugin, CompletableFuture<T> outcome) {
    Thread.currentThread().setContextClassLoader(plugin);
    try {
      outcome.complete(work.call());
    } catch (Throwable failure) {
      outcome.completeExceptionally(failure);
    } finally {
      Thread.currentThread().setContextClassLoader(BlockingPool.class.getClassLoader());
    }
  }

  @Override
  public void execute(Runnable task) {
    threads.execute(task);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
