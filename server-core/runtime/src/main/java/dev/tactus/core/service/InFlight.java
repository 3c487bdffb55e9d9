package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Counts work in progress, so that callers can wait until there is none. Safe on any thread. */
public final class InFlight {
  private int count;
  private CompletableFuture<Void> idle = completedFuture(null);

  /** Returns a task that ends this piece of work. Running that task again does nothing. */
  public synchronized Runnable begin() {
    if (count++ == 0) {
      idle = new CompletableFuture<>();
    }
    AtomicBoolean isOver = new AtomicBoolean();
    return () -> {
      if (!isOver.getAndSet(true)) {
        end().ifPresent(last -> last.complete(null));
      }
    };
  }

  private synchronized Optional<CompletableFuture<Void>> end() {
    return --count == 0 ? Optional.of(idle) : Optional.empty();
  }

  public synchronized CompletableFuture<Void> whenIdle() {
    return idle;
  }
}
