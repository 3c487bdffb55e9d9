package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Leaderboard;
import dev.tactus.api.store.Store;
import dev.tactus.api.store.Stored;
import dev.tactus.api.store.Write;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.StoredTables;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The module {@code store}. Each function's first argument says which part of the store it is for.
 *
 * @param isExact false in a room of format 1, whose writes keep neither number keys nor order
 */
record StoreFunctions(Store own, boolean isExact) {
  private static final int PAGE = 100;

  private record Place(
      @Nullable String namespace,
      @Nullable String player,
      @Nullable String name,
      @Nullable String key) {}

  /** With neither a value nor an amount, it is a delete. */
  private record Change(
      String key,
      @Nullable JsonNode put,
      @Nullable Long increment,
      @JsonProperty("if_revision") @Nullable Long ifRevision,
      @JsonProperty("expires_in") @Nullable Double expiresIn,
      boolean delete) {
    Write toWrite() {
      Write write;
      if (put != null && !put.isNull()) {
        write = Write.put(key, put);
      } else if (increment != null) {
        write = Write.increment(key, increment);
      } else if (delete) {
        write = Write.delete(key);
      } else {
        throw new IllegalArgumentException("a write needs put, increment or delete");
      }
      write = ifRevision == null ? write : write.ifRevision(ifRevision);
      return expiresIn == null ? write : write.expiresIn(Arguments.durationOf(expiresIn));
    }
  }

  void define(Functions.Module module) {
    module.awaits("players", given -> store(given).players(after(given), limit(given)));
    module.awaits("groups", given -> store(given).groups(after(given), limit(given)));
    module.awaits("export_player", given -> store(given).exportPlayer(new Player(given.text(2))));
    module.awaits("erase_player", given -> store(given).erasePlayer(new Player(given.text(2))));

    module.awaits(
        "get",
        given ->
            group(given)
                .getStored(given.text(2), JsonNode.class)
                .thenApply(StoreFunctions::valueAndRevision));
    module.awaits("put", given -> group(given).put(given.text(2), value(given, 3)));
    module.awaits("delete", given -> group(given).delete(given.text(2)));
    module.awaits(
        "increment",
        given -> group(given).increment(given.text(2), given.optional(3, Long.class).orElse(1L)));
    module.awaits(
        "compare_and_set",
        given -> group(given).compareAndSet(given.text(2), given.integer(3), value(given, 4)));
    module.awaits(
        "update",
        given ->
            group(given)
                .update(given.text(2), JsonNode.class, old -> updated(old, given.callback(3)))
                .thenApply(StoredTables::fromStore));
    module.awaits("write", given -> group(given).write(writes(given)));
    module.awaits("keys", given -> group(given).keys(after(given), limit(given)));

    module.awaits("submit", given -> board(given).submit(given.player(2), given.integer(3)));
    module.awaits("add", given -> board(given).add(given.player(2), given.integer(3)));
    module.awaits("top", given -> board(given).top(given.small(2)));
    module.awaits("rank", given -> board(given).rank(given.player(2)));
    module.awaits("around", given -> board(given).around(given.player(2), given.small(3)));
  }

  private static Functions.Results valueAndRevision(Optional<Stored<JsonNode>> found) {
    return new Functions.Results(
        Packed.of(
            found.map(Stored::value).map(StoredTables::fromStore),
            found.map(Stored::revision).orElse(0L)));
  }

  private JsonNode value(Arguments given, int position) {
    JsonNode value = given.get(position, JsonNode.class);
    return isExact ? StoredTables.toStore(value) : value;
  }

  private JsonNode updated(JsonNode stored, Callback change) {
    JsonNode old = StoredTables.fromStore(stored);
    JsonNode value = value(change.runAtOnce(old), 1);
    return isExact ? StoredTables.inOrderOf(old, value) : value;
  }

  private List<Write> writes(Arguments given) {
    return value(given, 2).isEmpty()
        ? List.of()
        : Stream.of(given.get(2, Change[].class)).map(Change::toWrite).toList();
  }

  private static String after(Arguments given) {
    return given.optional(2, String.class).orElse("");
  }

  private static int limit(Arguments given) {
    return given.optional(3, Integer.class).orElse(PAGE);
  }

  private Store store(Arguments given) {
    String namespace = given.get(1, Place.class).namespace();
    return namespace == null ? own : own.shared(namespace);
  }

  private Group group(Arguments given) {
    Place place = given.get(1, Place.class);
    Group group =
        place.player() != null
            ? store(given).ofPlayer(place.player())
            : store(given).group(requireNonNullElse(place.name(), ""));
    return place.key() == null ? group : group.once(place.key());
  }

  private Leaderboard board(Arguments given) {
    return store(given).leaderboard(requireNonNullElse(given.get(1, Place.class).name(), ""));
  }
}
