package dev.tactus.core.store;

import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How one service's or room's operations reach the backend, and their results come back. */
public interface StoreChannel {
  <R> CompletionStage<R> run(Operation<R> operation);

  /** Reads a value for the game's own code. */
  default CompletionStage<Optional<Entry>> get(GroupId group, String key) {
    return run(Operation.read(group, key)).thenApply(found -> Optional.ofNullable(found.entry()));
  }

  default CompletionStage<Commit> write(
      GroupId group, List<Change> changes, @Nullable String once) {
    return run(Operation.write(group, changes, once));
  }

  /** Ties work that may start later, in another's callback, to the message that asks for it now. */
  default <T> Supplier<T> bind(Supplier<T> work) {
    return work;
  }

  /** The idempotency key of the write that is about to be made, if it has one. */
  @Nullable String keyFor(String what);

  /**
   * Returns the key of a write whose condition failed, so that the next attempt reuses it.
   * Otherwise a repeated request that succeeds at its first attempt would miss the key of the
   * attempt that was applied before. Rooms don't need this, since they repeat exactly the same
   * write.
   */
  default void giveBack(String what, String key) {}

  /** Names the target of a write, a key or a player's score, for {@link #keyFor}. */
  static String subject(GroupId group, String key) {
    return String.join("\n", group.namespace(), group.scope().name(), group.name(), key);
  }

  /** Makes a stage of several operations complete in the context of the work that began it. */
  <T> CompletionStage<T> rejoin(CompletionStage<T> stage);
}
