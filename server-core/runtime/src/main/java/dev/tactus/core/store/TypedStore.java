package dev.tactus.core.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.Player;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Leaderboard;
import dev.tactus.api.store.Store;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.value.Values;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One service's or room's view of a namespace. */
public final class TypedStore implements Store {
  record Names(List<String> names) {}

  record Export(Map<String, StoreBackend.PlayerData> namespaces) {
    /** Secrets are removed before the result is returned, because a room records its results. */
    static Export withoutSecrets(Map<String, StoreBackend.PlayerData> all) {
      Map<String, StoreBackend.PlayerData> shown = new TreeMap<>(all);
      shown.remove(Accounts.SECRETS);
      shown.remove(RequestSlot.NAMESPACE);
      return new Export(shown);
    }
  }

  final StoreChannel channel;
  final Values values;

  /** One service's updates of a key run one after another, so that they never race each other. */
  final KeyedQueue<List<Object>> updates;

  private final String namespace;

  public TypedStore(StoreChannel channel, Values values, String namespace) {
    this(channel, values, new KeyedQueue<>(), namespace);
  }

  private TypedStore(
      StoreChannel channel, Values values, KeyedQueue<List<Object>> updates, String namespace) {
    this.channel = channel;
    this.values = values;
    this.updates = updates;
    this.namespace = namespace;
  }

  /** Call after a room's open operations were dropped, so that no update waits for them. */
  public void forgetUpdates() {
    updates.clear();
  }

  TypedStore in(String other) {
    return new TypedStore(channel, values, updates, other);
  }

  @Override
  public Group ofPlayer(String playerId) {
    return new TypedGroup(this, id(GroupId.Scope.PLAYER, playerId), null);
  }

  @Override
  public Group group(String name) {
    return new TypedGroup(this, id(GroupId.Scope.NAMED, name), null);
  }

  @Override
  public Leaderboard leaderboard(String name) {
    return new TypedLeaderboard(channel, id(GroupId.Scope.LEADERBOARD, name));
  }

  private GroupId id(GroupId.Scope scope, String name) {
    return new GroupId(
        namespace,
        scope,
        StoreLimits.name(scope == GroupId.Scope.PLAYER ? "A player's id" : "A group's name", name));
  }

  @Override
  public Store shared(String name) {
    return in("shared:" + StoreLimits.name("A namespace", name)); // No plugin's id has a colon.
  }

  @Override
  public CompletionStage<List<String>> players(String after, int limit) {
    return groups(GroupId.Scope.PLAYER, after, limit);
  }

  @Override
  public CompletionStage<List<String>> groups(String after, int limit) {
    return groups(GroupId.Scope.NAMED, after, limit);
  }

  private CompletionStage<List<String>> groups(GroupId.Scope scope, String after, int limit) {
    return page(
        null,
        List.of("groups", namespace, scope, after),
        limit,
        backend -> backend.groups(namespace, scope, after, limit));
  }

  CompletionStage<List<String>> page(
      @Nullable GroupId group,
      List<Object> description,
      int limit,
      Function<StoreBackend, CompletionStage<List<String>>> work) {
    List<Object> whole = List.of(description, StoreLimits.count("A page's size", limit));
    return channel
        .run(
            new Operation<>(
                group, whole, false, Names.class, work.andThen(page -> page.thenApply(Names::new))))
        .thenApply(Names::names);
  }

  @Override
  public CompletionStage<JsonNode> exportPlayer(Player player) {
    StoreLimits.player(player);
    return channel
        .run(
            new Operation<>(
                null,
                List.of("export", player),
                false,
                Export.class,
                backend -> backend.export(player).thenApply(Export::withoutSecrets)))
        .thenApply(this::document);
  }

  private JsonNode document(Export export) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    new TreeMap<>(export.namespaces())
        .forEach(
            (name, data) -> {
              ObjectNode part = document.putObject(name);
              ObjectNode keys = part.putObject("keys");
              new TreeMap<>(data.keys())
                  .forEach((key, json) -> keys.set(key, StoredJson.tree(json)));
              new TreeMap<>(data.scores()).forEach(part.putObject("scores")::put);
            });
    return document;
  }

  @Override
  public CompletionStage<Void> erasePlayer(Player player) {
    StoreLimits.player(player);
    Operation<Void> erase =
        new Operation<>(
            null, List.of("erase", player), true, Void.class, backend -> backend.erase(player));
    return channel.rejoin(
        new Accounts(this).forget(player).thenCompose(done -> channel.run(erase)));
  }
}
