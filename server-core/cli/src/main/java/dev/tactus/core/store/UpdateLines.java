package dev.tactus.core.store;

import dev.tactus.api.TactusException;
import dev.tactus.spi.store.GroupId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Runs one service's updates of a key one after another, so that they never race each other. */
final class UpdateLines {
  private static final int MOST_WAITING = 10_000;

  private record Slot(GroupId group, String key) {}

  private final Map<Slot, CompletionStage<?>> lastInLine = new HashMap<>(2);
  private int waiting;

  void clear() {
    lastInLine.clear();
    waiting = 0;
  }

  <T> CompletionStage<T> join(GroupId group, String key, Supplier<CompletionStage<T>> update) {
    if (waiting == MOST_WAITING) {
      return CompletableFuture.failedStage(
          new TactusException(503, "overloaded", "Too many updates are waiting for the store."));
    }
    Slot slot = new Slot(group, key);
    CompletionStage<?> ahead = lastInLine.get(slot);
    CompletionStage<T> mine =
        ahead == null
            ? update.get()
            : ahead.handle((value, failure) -> update).thenCompose(Supplier::get);
    waiting++;
    lastInLine.put(slot, mine);
    mine.whenComplete(
        (value, failure) -> {
          waiting--;
          lastInLine.remove(slot, mine);
        });
    return mine;
  }
}
