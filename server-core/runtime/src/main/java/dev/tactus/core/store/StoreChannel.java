package dev.tactus.core.store;

import dev.tactus.spi.store.GroupId;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** How one service's or room's operations reach the backend, and their results come back. */
public interface StoreChannel {
  <R> CompletionStage<R> run(Operation<R> operation);

  /** The idempotency key of the write that is about to be made, if it has one. */
  @Nullable String keyFor(String what);

  /**
   * Takes back the key of a write whose condition failed, for the next such write. Or a repeat
   * whose first try succeeds would not find the key under which a later try was applied. A room
   * needs none of this, since it repeats the very same write.
   */
  default void giveBack(String what, String key) {}

  /** What a write to this key, or to this player's score, is to {@link #keyFor}. */
  static String subject(GroupId group, String key) {
    return String.join("\n", group.namespace(), group.scope().name(), group.name(), key);
  }

  /** Has a stage of several operations end as part of the work that began it. */
  <T> CompletionStage<T> rejoin(CompletionStage<T> stage);
}
