package dev.tactus.core.store;

import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One request to the backend.
 *
 * @param group the only group that it touches, or null if it spans groups
 * @param description plain data that identifies it, for a room's digest
 * @param resultType must be plain data too, since a room receives the result as bytes
 */
public record Operation<R>(
    @Nullable GroupId group,
    List<Object> description,
    boolean isWrite,
    Class<R> resultType,
    Function<StoreBackend, CompletionStage<R>> work) {
  static Operation<TypedGroup.Found> read(GroupId group, String key) {
    return new Operation<>(
        group,
        List.of("read", group, key),
        false,
        TypedGroup.Found.class,
        backend ->
            backend.read(group, key).thenApply(found -> new TypedGroup.Found(found.orElse(null))));
  }

  static Operation<Commit> write(GroupId group, List<Change> changes, @Nullable String once) {
    return new Operation<>(
        group,
        List.of("write", group, changes),
        true,
        Commit.class,
        backend -> backend.write(group, changes, once));
  }
}
