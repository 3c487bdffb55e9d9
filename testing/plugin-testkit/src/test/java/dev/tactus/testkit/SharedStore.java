package dev.tactus.testkit;

import static java.util.concurrent.CompletableFuture.failedStage;

import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Lends one test node's store to another, as a plain backend such as a third party writes. */
final class SharedStore implements StoreBackend {
  /** Makes the next write fail after it has been applied. */
  boolean losesNextResult;

  private final TestNode owner;
  private final StoreBackend store;

  SharedStore(TestNode owner, StoreBackend store) {
    this.owner = owner;
    this.store = store;
  }

  private <T> CompletionStage<T> settled(CompletionStage<T> operation) {
    owner.settle();
    return operation;
  }

  @Override
  public int priority() {
    return 1;
  }

  @Override
  public void open(Executor blocking, InstantSource clock) {}

  @Override
  public CompletionStage<Optional<Entry>> read(GroupId group, String key) {
    return settled(store.read(group, key));
  }

  @Override
  public CompletionStage<Commit> write(GroupId group, List<Change> changes, String once) {
    CompletionStage<Commit> result = settled(store.write(group, changes, once));
    boolean isLost = losesNextResult;
    losesNextResult = false;
    return isLost ? failedStage(Failures.timeout()) : result;
  }

  @Override
  public CompletionStage<List<String>> keys(GroupId group, String after, int limit) {
    return settled(store.keys(group, after, limit));
  }

  @Override
  public CompletionStage<List<String>> groups(
      String namespace, GroupId.Scope scope, String after, int limit) {
    return settled(store.groups(namespace, scope, after, limit));
  }

  @Override
  public CompletionStage<Long> submitScore(GroupId board, Player player, long score) {
    return settled(store.submitScore(board, player, score));
  }

  @Override
  public CompletionStage<Long> addScore(GroupId board, Player player, long points, String once) {
    return settled(store.addScore(board, player, points, once));
  }

  @Override
  public CompletionStage<List<Standing>> top(GroupId board, int count) {
    return settled(store.top(board, count));
  }

  @Override
  public CompletionStage<List<Standing>> around(GroupId board, Player player, int reach) {
    return settled(store.around(board, player, reach));
  }

  @Override
  public CompletionStage<Map<String, StoreBackend.PlayerData>> export(Player player) {
    return settled(store.export(player));
  }

  @Override
  public CompletionStage<Void> erase(Player player) {
    return settled(store.erase(player));
  }

  @Override
  public void dump(Consumer<Row> sink) throws IOException {
    store.dump(sink);
  }

  @Override
  public CompletionStage<Void> restore(List<Row> rows) {
    return settled(store.restore(rows));
  }

  @Override
  public void close() {}
}
