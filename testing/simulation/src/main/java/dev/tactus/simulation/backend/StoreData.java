package dev.tactus.simulation.backend;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.Row;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.store.StoreBackend.PlayerData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store's contents and its bars. A write that is refused throws before it changes anything. */
final class StoreData {
  private static final long MOST_SCORE = 1L << 53;

  /** Who asked for a write, and what their clock said then. A null node is never barred. */
  record Caller(@Nullable String node, long term, long now) {}

  private final Consumer<StoreWrite> listener;
  private final NavigableMap<GroupId, GroupData> groups =
      new TreeMap<>(
          Comparator.comparing(GroupId::namespace)
              .thenComparing(GroupId::scope)
              .thenComparing(GroupId::name, GroupData.BY_UTF8));

  /** Each node's highest barred term. Bars never expire here. */
  private final Map<String, Long> bars = new HashMap<>();

  private long lastRevision;

  StoreData(Consumer<StoreWrite> listener) {
    this.listener = listener;
  }

  void bar(String node, long term) {
    bars.merge(node, term, Math::max);
  }

  void checkFence(Caller caller) {
    Long barred = caller.node() == null ? null : bars.get(caller.node());
    if (barred != null && caller.term() <= barred) {
      throw new TactusException(503, "fenced", "This node has been replaced, and may not write.");
    }
  }

  /** The group, or an empty one that isn't kept. */
  GroupData find(GroupId id) {
    GroupData group = groups.get(id);
    return group == null ? new GroupData() : group;
  }

  private GroupData toWrite(GroupId id) {
    return groups.computeIfAbsent(id, absent -> new GroupData());
  }

  List<String> groups(String namespace, GroupId.Scope scope, String after, int limit, long now) {
    return groups.tailMap(new GroupId(namespace, scope, after), false).entrySet().stream()
        .takeWhile(
            group ->
                group.getKey().namespace().equals(namespace) && group.getKey().scope() == scope)
        .filter(group -> group.getValue().liveValues(now).findAny().isPresent())
        .limit(limit)
        .map(group -> group.getKey().name())
        .toList();
  }

  Commit write(Caller caller, GroupId id, List<Change> changes, @Nullable String idempotencyKey) {
    long now = caller.now();
    GroupData group = toWrite(id);
    Row.Receipt first = idempotencyKey == null ? null : group.receipts.get(idempotencyKey);
    if (first != null && first.expires() > now) {
      return new Commit(true, first.entries());
    }
    Map<String, Optional<Row.Value>> staged = new LinkedHashMap<>();
    List<Entry> results = new ArrayList<>();
    for (Change change : changes) {
      Optional<Row.Value> old = staged.getOrDefault(change.key(), group.value(change.key(), now));
      long oldRevision = old.map(value -> value.entry().revision()).orElse(0L);
      if (change.ifRevision() != Change.ANY_REVISION && change.ifRevision() != oldRevision) {
        return Commit.REFUSED;
      }
      Optional<Row.Value> next = changed(id, old, change, lastRevision + results.size() + 1, now);
      staged.put(change.key(), next);
      results.add(resultOf(change, next));
    }
    if (results.isEmpty()) {
      return Commit.REFUSED;
    }
    lastRevision += results.size();
    staged.forEach((key, next) -> group.values.compute(key, (same, old) -> next.orElse(null)));
    Commit commit = new Commit(true, List.copyOf(results));
    if (idempotencyKey != null) {
      group.receipts.put(
          idempotencyKey, new Row.Receipt(id, idempotencyKey, commit.entries(), receiptEnd(now)));
    }
    report(caller, id, changes);
    return commit;
  }

  private static Optional<Row.Value> changed(
      GroupId id, Optional<Row.Value> old, Change change, long revision, long now) {
    if (change.kind() == Change.Kind.DELETE) {
      return Optional.empty();
    }
    String json =
        change.kind() == Change.Kind.INCREMENT
            ? sum(old.map(value -> value.entry().json()).orElse("0"), change)
            : change.operand();
    long expires = Row.NEVER;
    if (change.lifetimeMillis() > 0) {
      expires = now + Math.min(change.lifetimeMillis(), Row.NEVER - now);
    } else if (change.kind() != Change.Kind.PUT && old.isPresent()) {
      expires = old.get().expires();
    }
    return Optional.of(new Row.Value(id, new Entry(change.key(), json, revision), expires));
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

  private static Entry resultOf(Change change, Optional<Row.Value> next) {
    Entry entry = next.map(Row.Value::entry).orElse(new Entry(change.key(), "null", 0));
    return change.kind() == Change.Kind.PUT
        ? new Entry(entry.key(), "null", entry.revision())
        : entry;
  }

  private static long receiptEnd(long now) {
    return now + StoreBackend.KEY_LIFETIME.toMillis();
  }

  long submitScore(Caller caller, GroupId board, Player player, long score) {
    Long old = find(board).scores.get(player.id());
    if (old != null && old >= score) {
      return old;
    }
    toWrite(board).scores.put(player.id(), score);
    report(caller, board, List.of(change(Change.Kind.PUT, player.id(), score)));
    return score;
  }

  long addScore(
      Caller caller, GroupId board, Player player, long points, @Nullable String idempotencyKey) {
    GroupData group = toWrite(board);
    Row.ScoreReceipt first =
        idempotencyKey == null ? null : group.scoreReceipts.get(idempotencyKey);
    if (first != null && first.expires() > caller.now()) {
      return first.sum();
    }
    long old = group.scores.getOrDefault(player.id(), 0L);
    if (points > MOST_SCORE - old || points < -MOST_SCORE - old) {
      throw new TactusException(409, "overflow", "A score stays within 2^53 of zero.");
    }
    long sum = old + points;
    group.scores.put(player.id(), sum);
    if (idempotencyKey != null) {
      group.scoreReceipts.put(
          idempotencyKey,
          new Row.ScoreReceipt(board, idempotencyKey, sum, receiptEnd(caller.now())));
    }
    report(caller, board, List.of(change(Change.Kind.INCREMENT, player.id(), points)));
    return sum;
  }

  Map<String, PlayerData> export(Player player, long now) {
    Map<String, PlayerData> data = new TreeMap<>();
    Function<GroupId, PlayerData> partOf =
        id ->
            data.computeIfAbsent(
                id.namespace(), name -> new PlayerData(new TreeMap<>(), new TreeMap<>()));
    groups.forEach(
        (id, group) -> {
          Long score = group.scores.get(player.id());
          if (score != null) {
            partOf.apply(id).scores().put(id.name(), score);
          }
          if (belongsTo(player, id)) {
            group
                .liveValues(now)
                .map(Row.Value::entry)
                .forEach(entry -> partOf.apply(id).keys().put(entry.key(), entry.json()));
          }
        });
    return data;
  }

  void erase(Caller caller, Player player) {
    for (GroupId id : List.copyOf(groups.keySet())) {
      GroupData group = find(id);
      List<String> keys = new ArrayList<>();
      if (group.scores.remove(player.id()) != null) {
        keys.add(player.id());
      }
      if (belongsTo(player, id)) {
        keys.addAll(group.values.keySet());
        groups.remove(id);
      }
      if (!keys.isEmpty()) {
        report(caller, id, keys.stream().map(key -> change(Change.Kind.DELETE, key, "")).toList());
      }
    }
  }

  private static boolean belongsTo(Player player, GroupId id) {
    return id.scope() == GroupId.Scope.PLAYER && id.name().equals(player.id());
  }

  List<Row> dump(long now) {
    List<Row> rows = new ArrayList<>();
    groups.forEach((id, group) -> group.dump(id, now, rows));
    rows.add(new Row.LastRevision(lastRevision));
    return rows;
  }

  void restore(Caller caller, Row row) {
    if (row instanceof Row.Value value) {
      Entry entry = value.entry();
      toWrite(value.group()).values.put(entry.key(), value);
      lastRevision = Math.max(lastRevision, entry.revision());
      report(caller, value.group(), List.of(change(Change.Kind.PUT, entry.key(), entry.json())));
    } else if (row instanceof Row.Score score) {
      toWrite(score.board()).scores.put(score.player(), score.score());
      report(
          caller, score.board(), List.of(change(Change.Kind.PUT, score.player(), score.score())));
    } else if (row instanceof Row.Receipt receipt) {
      toWrite(receipt.group()).receipts.put(receipt.key(), receipt);
    } else if (row instanceof Row.ScoreReceipt receipt) {
      toWrite(receipt.board()).scoreReceipts.put(receipt.key(), receipt);
    } else {
      lastRevision = Math.max(lastRevision, ((Row.LastRevision) row).revision());
    }
  }

  private static Change change(Change.Kind kind, String key, Object operand) {
    return new Change(kind, key, operand.toString(), Change.ANY_REVISION, 0);
  }

  private void report(Caller caller, GroupId id, List<Change> changes) {
    listener.accept(new StoreWrite(caller.node(), caller.term(), id, changes));
  }
}
