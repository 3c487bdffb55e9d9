package dev.tactus.store.contract;

import dev.tactus.api.Player;
import dev.tactus.api.store.Leaderboard.Standing;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.store.StoreBackend.PlayerData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store as plain maps, for ASCII names. Revisions are the backend's to choose, so the caller
 * decides whether a write's conditions hold.
 */
final class Model {
  /** A key or an idempotency key. */
  record Slot(GroupId group, String key) {}

  private record Expiring<T>(T value, long expires) {}

  private final LongSupplier clock;
  private final Map<Slot, Expiring<Object>> receipts = new HashMap<>();
  private final Map<GroupId, Map<Player, Long>> boards = new HashMap<>();
  private Map<Slot, Expiring<String>> values = new HashMap<>();

  Model(LongSupplier clock) {
    this.clock = clock;
  }

  private <T> Map<Slot, Expiring<T>> live(Map<Slot, Expiring<T>> all) {
    all.values().removeIf(held -> held.expires() <= clock.getAsLong());
    return all;
  }

  Optional<String> read(GroupId group, String key) {
    return Optional.ofNullable(live(values).get(new Slot(group, key))).map(Expiring::value);
  }

  Optional<Object> firstResult(GroupId group, @Nullable String key) {
    return Optional.ofNullable(key)
        .map(used -> live(receipts).get(new Slot(group, used)))
        .map(Expiring::value);
  }

  void remember(GroupId group, @Nullable String key, Object result) {
    if (key != null) {
      long expires = clock.getAsLong() + StoreBackend.KEY_LIFETIME.toMillis();
      receipts.put(new Slot(group, key), new Expiring<>(result, expires));
    }
  }

  /** Gives each change's result, or nothing if one increments what is no number. */
  Optional<List<String>> write(GroupId group, List<Change> changes) {
    Map<Slot, Expiring<String>> next = new HashMap<>(live(values));
    List<String> results = new ArrayList<>();
    for (Change change : changes) {
      Slot slot = new Slot(group, change.key());
      Expiring<String> old = next.getOrDefault(slot, new Expiring<>("0", Long.MAX_VALUE));
      String json = change.operand();
      if (change.kind() == Change.Kind.INCREMENT) {
        if (!old.value().matches("-?\\d+")) {
          return Optional.empty();
        }
        json = Long.toString(Long.parseLong(old.value()) + Long.parseLong(json));
      }
      boolean isPut = change.kind() == Change.Kind.PUT;
      long kept = isPut ? Long.MAX_VALUE : old.expires();
      long lifetime = change.lifetimeMillis();
      if (change.kind() == Change.Kind.DELETE) {
        next.remove(slot);
        results.add("null");
      } else {
        next.put(slot, new Expiring<>(json, lifetime > 0 ? clock.getAsLong() + lifetime : kept));
        results.add(isPut ? "null" : json);
      }
    }
    values = next;
    return Optional.of(results);
  }

  List<String> keys(GroupId group, String after, int limit) {
    return page(slots().filter(slot -> slot.group().equals(group)).map(Slot::key), after, limit);
  }

  List<String> groups(String namespace, GroupId.Scope scope, String after, int limit) {
    Stream<GroupId> groups =
        slots()
            .map(Slot::group)
            .filter(id -> id.namespace().equals(namespace) && id.scope() == scope);
    return page(groups.map(GroupId::name), after, limit);
  }

  private Stream<Slot> slots() {
    return live(values).keySet().stream();
  }

  private static List<String> page(Stream<String> names, String after, int limit) {
    return names
        .filter(name -> name.compareTo(after) > 0)
        .distinct()
        .sorted()
        .limit(limit)
        .toList();
  }

  long submitScore(GroupId board, Player player, long score) {
    return scores(board).merge(player, score, Math::max);
  }

  long addScore(GroupId board, Player player, long points, @Nullable String key) {
    if (firstResult(board, key).orElse(null) instanceof Long first) {
      return first;
    }
    long sum = scores(board).merge(player, points, Long::sum);
    remember(board, key, sum);
    return sum;
  }

  List<Standing> top(GroupId board, int count) {
    List<Standing> standings = new ArrayList<>();
    scores(board).entrySet().stream()
        .sorted(
            Map.Entry.<Player, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(count)
        .forEachOrdered(
            score ->
                standings.add(
                    new Standing(standings.size() + 1L, score.getKey(), score.getValue())));
    return standings;
  }

  List<Standing> around(GroupId board, Player player, int reach) {
    List<Standing> all = top(board, Integer.MAX_VALUE);
    int own = all.stream().map(Standing::player).toList().indexOf(player);
    return own < 0
        ? List.of()
        : all.subList(Math.max(0, own - reach), Math.min(all.size(), own + reach + 1));
  }

  private Map<Player, Long> scores(GroupId board) {
    return boards.computeIfAbsent(board, id -> new HashMap<>());
  }

  Map<String, PlayerData> export(Player player) {
    Map<String, PlayerData> data = new HashMap<>();
    Function<GroupId, PlayerData> part =
        group ->
            data.computeIfAbsent(
                group.namespace(), name -> new PlayerData(new HashMap<>(), new HashMap<>()));
    live(values)
        .forEach(
            (slot, held) -> {
              if (owns(player, slot)) {
                part.apply(slot.group()).keys().put(slot.key(), held.value());
              }
            });
    boards.forEach(
        (board, scores) -> {
          if (scores.containsKey(player)) {
            part.apply(board).scores().put(board.name(), scores.get(player));
          }
        });
    return data;
  }

  void erase(Player player) {
    values.keySet().removeIf(slot -> owns(player, slot));
    receipts.keySet().removeIf(slot -> owns(player, slot));
    boards.values().forEach(scores -> scores.remove(player));
  }

  private static boolean owns(Player player, Slot slot) {
    return slot.group().scope() == GroupId.Scope.PLAYER && slot.group().name().equals(player.id());
  }
}
