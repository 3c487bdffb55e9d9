package dev.tactus.simulation.backend;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.simulation.backend.StoreData.Caller;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.FencedStore;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One node's client of the store. An operation takes its writer and its time from the call. */
final class MemoryStore implements FencedStore {
  private final Connection connection;
  private final StoreData data;
  private InstantSource clock;
  private @Nullable String node;
  private long term;

  MemoryStore(Connection connection, StoreData data, InstantSource clock) {
    this.connection = connection;
    this.data = data;
    this.clock = clock;
  }

  @Override
  public void open(Executor blocking, InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public void writeAs(String node, long term) {
    this.node = node;
    this.term = term;
  }

  @Override
  public CompletionStage<Void> bar(String node, long term) {
    return connection.run(() -> data.bar(node, term));
  }

  @Override
  public CompletionStage<Optional<Entry>> read(GroupId group, String key) {
    long now = clock.millis();
    return connection.submit(() -> data.find(group).value(key, now).map(Row.Value::entry));
  }

  @Override
  public CompletionStage<Commit> write(
      GroupId group, List<Change> changes, @Nullable String idempotencyKey) {
    List<Change> copy = List.copyOf(changes);
    return fenced(caller -> data.write(caller, group, copy, idempotencyKey));
  }

  @Override
  public CompletionStage<List<String>> keys(GroupId group, String after, int limit) {
    long now = clock.millis();
    return connection.submit(() -> data.find(group).keys(after, limit, now));
  }

  @Override
  public CompletionStage<List<String>> groups(
      String namespace, GroupId.Scope scope, String after, int limit) {
    long now = clock.millis();
    return connection.submit(() -> data.groups(namespace, scope, after, limit, now));
  }

  @Override
  public CompletionStage<Long> submitScore(GroupId board, Player player, long score) {
    return fenced(caller -> data.submitScore(caller, board, player, score));
  }

  @Override
  public CompletionStage<Long> addScore(
      GroupId board, Player player, long points, @Nullable String idempotencyKey) {
    return fenced(caller -> data.addScore(caller, board, player, points, idempotencyKey));
  }

  @Override
  public CompletionStage<List<Standing>> top(GroupId board, int count) {
    return connection.submit(() -> data.find(board).standings().stream().limit(count).toList());
  }

  @Override
  public CompletionStage<List<Standing>> around(GroupId board, Player player, int reach) {
    return connection.submit(
        () -> {
          List<Standing> all = data.find(board).standings();
          int own = all.stream().map(Standing::player).toList().indexOf(player);
          return all.stream()
              .filter(standing -> own >= 0 && Math.abs(standing.rank() - 1 - own) <= reach)
              .toList();
        });
  }

  @Override
  public CompletionStage<Map<String, PlayerData>> export(Player player) {
    long now = clock.millis();
    return connection.submit(() -> data.export(player, now));
  }

  @Override
  public CompletionStage<Void> erase(Player player) {
    return fencedRun(caller -> data.erase(caller, player));
  }

  @Override
  public void dump(Consumer<Row> sink) throws IOException {
    long now = clock.millis();
    connection.call(() -> data.dump(now)).forEach(sink);
  }

  @Override
  public CompletionStage<Void> restore(List<Row> rows) {
    List<Row> copy = List.copyOf(rows);
    return fencedRun(caller -> copy.forEach(row -> data.restore(caller, row)));
  }

  @Override
  public void close() {
    connection.close();
  }

  /** A refusal travels back as a value, so that it isn't taken for a failure of the transport. */
  private <T> CompletionStage<T> fenced(Function<Caller, T> write) {
    Caller caller = new Caller(node, term, clock.millis());
    return connection
        .<CompletionStage<T>>submit(
            () -> {
              try {
                data.checkFence(caller);
                return completedFuture(write.apply(caller));
              } catch (TactusException refusal) {
                return failedFuture(refusal);
              }
            })
        .thenCompose(outcome -> outcome);
  }

  private CompletionStage<Void> fencedRun(Consumer<Caller> write) {
    return fenced(
            caller -> {
              write.accept(caller);
              return true;
            })
        .thenAccept(done -> {});
  }
}
