package dev.tactus.core.store;

import dev.tactus.core.service.Stages;
import dev.tactus.spi.store.GroupId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a room's operations on each group one after another, so that one that has to be repeated
 * never lands on top of a later one. Used on the room's turn.
 */
public final class GroupLines {
  private final Map<GroupId, CompletableFuture<?>> lastInLine = new HashMap<>(2);
  private CompletableFuture<?> lastSpanning = CompletableFuture.completedFuture(null);

  /** An operation with no group spans them all, and so stands in every line. */
  public <T> CompletionStage<T> join(
      @Nullable GroupId group, Supplier<CompletionStage<T>> operation) {
    CompletableFuture<?> ahead =
        group == null ? everyLine() : lastInLine.getOrDefault(group, lastSpanning);
    CompletableFuture<T> mine =
        ahead.handle((value, failure) -> operation).thenCompose(Supplier::get);
    if (group == null) {
      lastInLine.clear();
      lastSpanning = mine;
    } else {
      lastInLine.put(group, mine);
      mine.whenComplete((value, failure) -> lastInLine.remove(group, mine));
    }
    return mine;
  }

  private CompletableFuture<?> everyLine() {
    return Stages.all(
        Stream.concat(Stream.of(lastSpanning), lastInLine.values().stream()).toList());
  }
}
