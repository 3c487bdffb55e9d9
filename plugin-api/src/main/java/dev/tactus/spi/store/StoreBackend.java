package dev.tactus.spi.store;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Leaderboard;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * The extension point for the store. After {@link #open}, methods are called on any thread and must
 * not block; stages may complete on any thread. Operations take effect in the order of their calls,
 * and a write's stage completes only once it is durable. An expired value counts as absent. Order
 * is that of UTF-8 bytes.
 *
 * <p>Trouble that may pass is a {@link TactusException} with code 503. Incrementing what is no
 * whole number, or beyond a {@code long} (2^53 for a score), is one with 409, and writes nothing.
 */
public interface StoreBackend extends ExtensionPoint {
  /** How long an idempotency key is kept. */
  Duration KEY_LIFETIME = Duration.ofDays(30);

  /** What the store holds of one player in one namespace: JSON by key, and scores by board. */
  record PlayerData(Map<String, String> keys, Map<String, Long> scores) {}

  /** Of the backends that are on, the highest is the store, and the others are never opened. */
  default int priority() {
    return 0;
  }

  /**
   * Called on the boot thread, before any service starts.
   *
   * @param blocking for all blocking work, so that the test kit can step it
   * @throws IOException with a message for the operator; the node then doesn't start
   */
  void open(Executor blocking, InstantSource clock) throws IOException;

  /**
   * Has all nodes go on from what the store holds now, although they knew a later state of it. It
   * is for {@code tactus store accept}, which calls it in place of {@link #open}, and it may block.
   */
  default void acceptLoss() throws IOException {
    throw new IOException(
        "this store doesn't stop when data is lost, so there is nothing to accept");
  }

  /** Reads one value. */
  CompletionStage<Optional<Entry>> read(GroupId group, String key);

  /**
   * Makes all the changes in order, or none. If a write was applied under {@code idempotencyKey},
   * it only gives that result again. With no changes and no such result, it is refused.
   */
  CompletionStage<Commit> write(
      GroupId group, List<Change> changes, @Nullable String idempotencyKey);

  /** A page of a group's keys, in order. */
  CompletionStage<List<String>> keys(GroupId group, String after, int limit);

  /** A page of the names of groups that have keys, in order. */
  CompletionStage<List<String>> groups(
      String namespace, GroupId.Scope scope, String after, int limit);

  /** Keeps the higher of this score and the player's, and gives it. */
  CompletionStage<Long> submitScore(GroupId board, Player player, long score);

  /** Adds to a score, once for each idempotency key, and gives the sum. */
  CompletionStage<Long> addScore(
      GroupId board, Player player, long points, @Nullable String idempotencyKey);

  /** See {@link Leaderboard#top}. */
  CompletionStage<List<Leaderboard.Standing>> top(GroupId board, int count);

  /** See {@link Leaderboard#around}. */
  CompletionStage<List<Leaderboard.Standing>> around(GroupId board, Player player, int reach);

  /** A player's data, by namespace. */
  CompletionStage<Map<String, PlayerData>> export(Player player);

  /** Deletes a player's groups, with their idempotency keys, and scores, in all namespaces. */
  CompletionStage<Void> erase(Player player);

  /**
   * Gives {@code sink} all that hasn't expired, a little at a time, with one {@link
   * Row.LastRevision}. It is for {@code tactus store export}, and alone among these methods it
   * blocks. What {@code sink} throws ends it.
   */
  void dump(Consumer<Row> sink) throws IOException;

  /**
   * Writes rows that some backend dumped, over any with the same names. Later revisions are above
   * those of every {@link Row.LastRevision} and {@link Row.Value}.
   */
  CompletionStage<Void> restore(List<Row> rows);

  /**
   * Finishes the operations that it has accepted, and releases its resources. Called after the last
   * service has stopped.
   */
  void close();
}
