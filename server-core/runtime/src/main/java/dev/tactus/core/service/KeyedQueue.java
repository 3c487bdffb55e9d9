package dev.tactus.core.service;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the asynchronous work for each key one piece after another, in order. It is safe on any
 * thread, but work may start under its lock, so hold no other lock when adding some.
 *
 * <p>Rooms use it too, so the order in which it runs callbacks is part of how records replay.
 */
public final class KeyedQueue<K> {
  private final Map<K, CompletableFuture<?>> lastByKey = new HashMap<>(2);
  private @Nullable CompletableFuture<?> lastForAllKeys;
  private int size;

  /** A null key means all keys: that work waits for all earlier work, and blocks all later. */
  public synchronized <T> CompletionStage<T> add(
      @Nullable K key, Supplier<CompletionStage<T>> work) {
    CompletableFuture<?> ahead =
        key == null ? everything() : lastByKey.getOrDefault(key, lastForAllKeys);
    CompletableFuture<T> mine =
        ahead == null
            ? work.get().toCompletableFuture()
            : ahead.handle((value, failure) -> work).thenCompose(Supplier::get);
    if (key == null) {
      lastByKey.clear();
      lastForAllKeys = mine;
    } else {
      lastByKey.put(key, mine);
    }
    size++;
    mine.whenComplete((value, failure) -> remove(key, mine));
    return mine;
  }

  private CompletableFuture<?> everything() {
    return Stages.all(
        Stream.concat(Stream.ofNullable(lastForAllKeys), lastByKey.values().stream()).toList());
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized void remove(@Nullable K key, CompletableFuture<?> done) {
    size--;
    lastByKey.remove(key, done);
    if (done == lastForAllKeys) {
      lastForAllKeys = null;
    }
  }

  /** Whether work for this very key is running or waiting. */
  public synchronized boolean has(K key) {
    return lastByKey.containsKey(key);
  }

  /** How many pieces of work are running or waiting. */
  public synchronized int size() {
    return size;
  }

  /** Forgets work that will never end, so that nothing waits behind it. */
  public synchronized void clear() {
    lastByKey.clear();
    lastForAllKeys = null;
    size = 0;
  }
}
