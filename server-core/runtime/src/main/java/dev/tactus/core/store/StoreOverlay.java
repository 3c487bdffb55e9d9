package dev.tactus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.core.service.Stages;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import dev.tactus.spi.store.StoreBackend;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The store as it will be once some staged writes have been made. It changes nothing in the
 * backend. Rankings, lists of groups and exports show only what is stored. It runs one operation at
 * a time.
 */
final class StoreOverlay implements StoreBackend {
  private static final Comparator<String> BY_UTF_8 =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  private record Key(GroupId group, String name) {}

  /**
   * A key's value.
   *
   * @param source the stored revision that it derives from, or any if it has replaced the value
   */
  private record Value(Optional<Entry> entry, long source) {
    long revision() {
      return entry.map(Entry::revision).orElse(0L);
    }
  }

  private final StoreBackend backend;
  private final Map<GroupId, Map<String, Value>> values = new HashMap<>();
  private final Map<Key, Commit> receipts = new HashMap<>();
  private final Map<Key, Long> scores = new HashMap<>();

  /** The stored revisions that conditional writes have relied on. */
  private final Map<Key, Long> assumed = new HashMap<>();

  private final List<Operation<?>> writes = new ArrayList<>();

  /** These are far above any stored revision, so the two are never confused. */
  private long lastRevision = 1L << 52;

  StoreOverlay(StoreBackend backend) {
    this.backend = backend;
  }

  /** The writes for the backend that have been staged since the last call. */
  List<Operation<?>> takeWrites() {
    List<Operation<?>> taken = List.copyOf(writes);
    writes.clear();
    return taken;
  }

  /** Fails with a {@link StagedWrites.Conflict} if a conditional write would now be refused. */
  CompletionStage<?> validate() {
    return Stages.inTurn(
        assumed.entrySet(),
        one ->
            stored(one.getKey().group(), one.getKey().name())
                .thenAccept(
                    now -> {
                      if (now.revision() != one.getValue()) {
                        throw new StagedWrites.Conflict(one.getKey().group(), one.getKey().name());
                      }
                    }));
  }

  private Map<String, Value> stagedIn(GroupId group) {
    return values.computeIfAbsent(group, first -> new HashMap<>());
  }

  private CompletionStage<Value> stored(GroupId group, String key) {
    return backend
        .read(group, key)
        .thenApply(entry -> new Value(entry, entry.map(Entry::revision).orElse(0L)));
  }

  private CompletionStage<Value> current(GroupId group, String key) {
    Value staged = stagedIn(group).get(key);
    return staged != null ? completedFuture(staged) : stored(group, key);
  }

  @Override
  public CompletionStage<Optional<Entry>> read(GroupId group, String key) {
    return current(group, key).thenApply(Value::entry);
  }

  @Override
  public CompletionStage<Commit> write(GroupId group, List<Change> changes, @Nullable String once) {
    return firstResult(group, once)
        .thenCompose(
            first ->
                first.applied() || changes.isEmpty()
                    ? completedFuture(first)
                    : Stages.gather(changes.stream().map(one -> current(group, one.key())).toList())
                        .thenApply(before -> apply(group, changes, before, once)));
  }

  private CompletionStage<Commit> firstResult(GroupId group, @Nullable String once) {
    Commit known = once == null ? Commit.REFUSED : receipts.get(new Key(group, once));
    return known != null ? completedFuture(known) : backend.write(group, List.of(), once);
  }

  private Commit apply(
      GroupId group, List<Change> changes, List<Value> before, @Nullable String once) {
    Map<String, Value> after = new HashMap<>();
    Map<Key, Long> conditions = new HashMap<>();
    List<Entry> results = new ArrayList<>();
    List<Change> forBackend = new ArrayList<>();
    for (Change change : changes) {
      String key = change.key();
      Value old = after.getOrDefault(key, before.get(results.size()));
      if (change.ifRevision() != Change.ANY_REVISION) {
        if (change.ifRevision() != old.revision()) {
          return Commit.REFUSED;
        }
        if (old.source() != Change.ANY_REVISION) {
          conditions.put(new Key(group, key), old.source());
        }
      }
      // The backend knows no staged revision, and the order of the writes keeps that condition.
      forBackend.add(
          after.containsKey(key) || stagedIn(group).containsKey(key)
              ? new Change(
                  change.kind(),
                  key,
                  change.operand(),
                  Change.ANY_REVISION,
                  change.lifetimeMillis())
              : change);
      Value next = changed(old, change);
      after.put(key, next);
      results.add(next.entry().orElse(new Entry(key, "null", 0)));
    }
    Commit commit = new Commit(true, results);
    stagedIn(group).putAll(after);
    conditions.forEach(assumed::putIfAbsent);
    if (once != null) {
      receipts.put(new Key(group, once), commit);
    }
    stage(
        group,
        store ->
            store
                .write(group, forBackend, once)
                .thenAccept(
                    real -> {
                      if (!real.applied()) {
                        throw new StagedWrites.Conflict(group, changes.get(0).key());
                      }
                    }));
    return commit;
  }

  private Value changed(Value old, Change change) {
    return switch (change.kind()) {
      case DELETE -> new Value(Optional.empty(), Change.ANY_REVISION);
      case PUT, UPDATE -> new Value(entry(change, change.operand()), Change.ANY_REVISION);
      case INCREMENT ->
          new Value(
              entry(change, sum(old.entry().map(Entry::json).orElse("0"), change)), old.source());
    };
  }

  private Optional<Entry> entry(Change change, String json) {
    return Optional.of(new Entry(change.key(), json, ++lastRevision));
  }

  private static String sum(String json, Change change) {
    try {
      return Long.toString(Math.addExact(Long.parseLong(json), Long.parseLong(change.operand())));
    } catch (NumberFormatException noNumber) {
      throw new TactusException(
          409, "not_a_number", "The value of '" + change.key() + "' is no whole number.");
    } catch (ArithmeticException overflow) {
      throw new TactusException(
          409, "overflow", "The value of '" + change.key() + "' would not fit 64 bits.");
    }
  }

  private void stage(@Nullable GroupId group, Function<StoreBackend, CompletionStage<?>> write) {
    writes.add(
        new Operation<>(
            group, List.of(), true, Void.class, store -> write.apply(store).thenRun(() -> {})));
  }

  @Override
  public CompletionStage<List<String>> keys(GroupId group, String after, int limit) {
    Map<String, Value> staged = stagedIn(group);
    int deleted = (int) staged.values().stream().filter(one -> one.entry().isEmpty()).count();
    return backend
        .keys(group, after, limit + deleted)
        .thenApply(
            stored -> {
              TreeSet<String> keys = new TreeSet<>(BY_UTF_8);
              keys.addAll(stored);
              keys.addAll(staged.keySet());
              keys.removeIf(key -> staged.containsKey(key) && staged.get(key).entry().isEmpty());
              return keys.tailSet(after, false).stream().limit(limit).toList();
            });
  }

  @Override
  public CompletionStage<Long> submitScore(GroupId board, Player player, long score) {
    return score(board, player, score, Math::max, store -> store.submitScore(board, player, score));
  }

  @Override
  public CompletionStage<Long> addScore(
      GroupId board, Player player, long points, @Nullable String once) {
    return score(
        board,
        player,
        points,
        (old, more) -> StoreLimits.score(old + more),
        store -> store.addScore(board, player, points, once));
  }

  private CompletionStage<Long> score(
      GroupId board,
      Player player,
      long given,
      BinaryOperator<Long> combine,
      Function<StoreBackend, CompletionStage<?>> write) {
    Key key = new Key(board, player.id());
    return backend
        .around(board, player, 0)
        .thenApply(
            stored -> {
              stored.forEach(standing -> scores.putIfAbsent(key, standing.score()));
              long score = scores.merge(key, given, combine);
              stage(board, write);
              return score;
            });
  }

  @Override
  public CompletionStage<Void> erase(Player player) {
    stage(null, store -> store.erase(player));
    return completedFuture(null);
  }

  @Override
  public CompletionStage<List<String>> groups(
      String namespace, GroupId.Scope scope, String after, int limit) {
    return backend.groups(namespace, scope, after, limit);
  }

  @Override
  public CompletionStage<List<Standing>> top(GroupId board, int count) {
    return backend.top(board, count);
  }

  @Override
  public CompletionStage<List<Standing>> around(GroupId board, Player player, int reach) {
    return backend.around(board, player, reach);
  }

  @Override
  public CompletionStage<Map<String, PlayerData>> export(Player player) {
    return backend.export(player);
  }

  // No service's operation uses the rest.

  @Override
  public void open(Executor blocking, InstantSource clock) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void dump(Consumer<Row> sink) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletionStage<Void> restore(List<Row> rows) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }
}
