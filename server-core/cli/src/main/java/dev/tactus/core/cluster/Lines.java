package dev.tactus.core.cluster;

import dev.tactus.core.service.Stages;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs the work for each key one after another, in the order asked. Safe on any thread. */
public final class Lines<K> {
  private final Map<K, CompletableFuture<Void>> lastInLine = new ConcurrentHashMap<>();
  private final Executor blocking;

  /** Work that had to wait begins on {@code blocking}, so that a long line makes no deep stack. */
  public Lines(Executor blocking) {
    this.blocking = blocking;
  }

  public <T> CompletionStage<T> join(K key, Supplier<CompletionStage<T>> work) {
    CompletableFuture<Void> mine = new CompletableFuture<>();
    CompletableFuture<Void> ahead = lastInLine.put(key, mine);
    CompletionStage<T> outcome =
        ahead == null ? Stages.attempt(work) : ahead.thenComposeAsync(done -> work.get(), blocking);
    return outcome.whenComplete(
        (value, failure) -> {
          lastInLine.remove(key, mine);
          mine.complete(null);
        });
  }
}
