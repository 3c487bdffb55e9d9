package dev.tactus.simulation.backend;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Runs operations at once, unless a test has told it to fail and keep the next one. */
final class TestTransport implements Transport {
  private final List<Supplier<?>> kept = new ArrayList<>();
  private boolean failsNext;
  private boolean isConnected = true;

  /** It is synchronized because the store's contract calls from several threads. */
  @Override
  public synchronized <T> CompletionStage<T> submit(Supplier<T> operation) {
    return keeps(operation)
        ? failedFuture(new IllegalStateException("cut"))
        : completedFuture(operation.get());
  }

  @Override
  public synchronized <T> T call(Supplier<T> operation) {
    if (keeps(operation)) {
      throw new IllegalStateException("cut");
    }
    return operation.get();
  }

  private boolean keeps(Supplier<?> operation) {
    boolean keeps = failsNext;
    if (keeps) {
      kept.add(operation);
    }
    failsNext = false;
    return keeps;
  }

  void failNext() {
    failsNext = true;
  }

  /** Runs the operations that have failed. */
  void deliverLate() {
    for (Supplier<?> operation : kept) {
      Object unused = operation.get();
    }
    kept.clear();
  }

  void disconnect() {
    isConnected = false;
  }

  @Override
  public boolean isConnected() {
    return isConnected;
  }
}
