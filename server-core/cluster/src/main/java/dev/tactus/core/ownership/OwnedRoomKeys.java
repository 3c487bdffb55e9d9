package dev.tactus.core.ownership;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.core.journal.Opening;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rooms' keys in the owner table. A key is claimed before its room opens, so no race makes
 * two.
 */
public final class OwnedRoomKeys implements RoomKeys {
  private final Ownership ownership;

  /** A claim must not pass the release of the room that had the key before. */
  private final KeyedQueue<String> queue = new KeyedQueue<>();

  public OwnedRoomKeys(Ownership ownership) {
    this.ownership = ownership;
  }

  @Override
  public CompletionStage<Named> claim(Opening opening) {
    String key = Keys.room(opening.getKind(), opening.getKey());
    return queue.add(
        key,
        () ->
            ownership
                .ownerOf(key)
                .thenCompose(
                    holder ->
                        holder.isEmpty()
                            ? take(key, null, opening)
                            : takeIfUnused(key, holder.get(), opening)));
  }

  /** Only the key's owner knows whether its room is about to open, or isn't recorded. */
  private CompletionStage<Named> takeIfUnused(String key, Owner holder, Opening opening) {
    return exists(Keys.roomOf(holder))
        .thenCompose(
            exists -> {
              if (exists) {
                return completedFuture(Keys.roomOf(holder));
              }
              return ownership.isOwn(holder)
                  ? take(key, holder, opening)
                  : failedFuture(Failures.moving());
            });
  }

  private CompletionStage<Boolean> exists(Named room) {
    String match = OwnerTable.MATCH + room.id();
    return ownership.find(match).isPresent()
        ? completedFuture(true)
        : ownership.ownerOf(match).thenApply(Optional::isPresent);
  }

  private CompletionStage<Named> take(String key, @Nullable Owner from, Opening opening) {
    Ownership.Claim match = ownership.begin(Keys.match(opening.getGameId())).orElseThrow();
    Named own = Named.of(opening);
    return ownership
        .claim(key, from, Keys.valueOf(own))
        .thenApply(
            holder -> {
              if (!holder.map(Keys::roomOf).equals(Optional.of(own))) {
                match.end();
                throw Failures.moving();
              }
              return own;
            });
  }

  @Override
  public CompletionStage<?> release(Opening opening) {
    if (opening.getKey().isEmpty()) {
      return completedFuture(null);
    }
    String key = Keys.room(opening.getKind(), opening.getKey());
    ownership
        .find(Keys.match(opening.getGameId()))
        .filter(unopened -> unopened.state() == Ownership.State.CLAIMING)
        .ifPresent(Ownership.Claim::end);
    return queue.add(
        key,
        () ->
            ownership.untilAnswered(
                () ->
                    ownership
                        .ownerOf(key)
                        .thenCompose(holder -> releaseIfOf(opening, key, holder))));
  }

  /** A failover may give the key another owner meanwhile. */
  private CompletionStage<Void> releaseIfOf(Opening opening, String key, Optional<Owner> holder) {
    return holder.isPresent() && Keys.roomOf(holder.get()).equals(Named.of(opening))
        ? ownership
            .table
            .release(key, holder.get())
            .thenCompose(next -> releaseIfOf(opening, key, next))
        : completedFuture(null);
  }
}
