package dev.tactus.core.io;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.DeepStack;
import dev.tactus.core.service.OutOfMemory;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A few threads for blocking work. They end when there has been no work for a while. */
public final class BlockingPool implements Executor, AutoCloseable {

  private static final int QUEUE_LENGTH = 10_000;

  private final String name;
  private final int size;
  private final AtomicInteger made = new AtomicInteger();
  private ThreadPoolExecutor threads;

  public BlockingPool(String name, int size) {
    this.name = name;
    this.size = size;
    this.threads = newThreads();
  }

  private ThreadPoolExecutor newThreads() {
    ThreadPoolExecutor fresh =
        new ThreadPoolExecutor(
            size,
            size,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(QUEUE_LENGTH),
            task -> daemon(task, name + "-" + made.incrementAndGet()));
    fresh.allowCoreThreadTimeOut(true);
    return fresh;
  }

  /**
   * Replaces the threads, whose thread-local values would keep an unloaded plugin in memory. The
   * old ones finish the work that they have begun.
   */
  public synchronized void renewThreads() {
    if (!threads.isShutdown()) {
      List<Runnable> waiting = new ArrayList<>();
      threads.getQueue().drainTo(waiting);
      threads.shutdown();
      threads = newThreads();
      waiting.forEach(threads::execute);
    }
  }

  /**
   * A new thread inherits its creator's context class loader and access control context. Both are
   * reset, or they would keep the plugin that started the thread loaded.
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

  private static <T> void run(Callable<T> work, ClassLoader plugin, CompletableFuture<T> outcome) {
    Thread.currentThread().setContextClassLoader(plugin);
    try {
      outcome.complete(work.call());
    } catch (Throwable failure) {
      OutOfMemory.report(failure);
      outcome.completeExceptionally(failure);
    } finally {
      Thread.currentThread().setContextClassLoader(BlockingPool.class.getClassLoader());
    }
  }

  @Override
  public synchronized void execute(Runnable task) {
    threads.execute(task);
  }

  @Override
  public synchronized void close() {
    threads.shutdownNow();
  }
}
