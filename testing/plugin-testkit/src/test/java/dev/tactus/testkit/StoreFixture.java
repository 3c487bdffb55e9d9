package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Store;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** A node on which a test uses the store from a service's turn, as a request's handler. */
abstract class StoreFixture extends NodeFixture {
  static final Player ANN = new Player("ann");
  static final Player BOB = new Player("bob");

  record Wallet(long coins) {
    Wallet plus(long more) {
      return new Wallet(coins + more);
    }
  }

  private Function<Store, CompletionStage<?>> work;

  /** The routes (7, 1) of the plugin {@code game} and (7, 2) of {@code shop} do the work. */
  @BeforeEach
  void startTwoPlugins() {
    ServiceProvider shop = plugin -> List.of(atBoot("main", context -> serve(context, 2)));
    builder.plugin("shop", shop);
    start(context -> serve(context, 1));
  }

  private void serve(ServiceContext context, int action) {
    context.publicRoute(
        7, action, Void.class, request -> request.replyWith(work.apply(context.store())));
  }

  /** The result of work in the plugin {@code game}. */
  <T> T run(Function<Store, CompletionStage<T>> work) {
    return runIn(1, work);
  }

  <T> T runInShop(Function<Store, CompletionStage<T>> work) {
    return runIn(2, work);
  }

  <T> T inGuild(Function<Group, CompletionStage<T>> work) {
    return run(store -> work.apply(store.group("guild")));
  }

  private <T> T runIn(int action, Function<Store, CompletionStage<T>> task) {
    AtomicReference<T> result = new AtomicReference<>();
    work = store -> task.apply(store).thenAccept(result::set);
    Reply reply = node.connect().request(7, action, null);
    assertThat(reply.code()).as("%s", reply).isEqualTo(200);
    return result.get();
  }

  /** What a client hears of the work. */
  Reply request(Function<Store, CompletionStage<?>> task) {
    work = task;
    return node.connect().request(7, 1, null);
  }

  /** As {@link #request}, from a player who gives an idempotency key. */
  Reply requestOnce(TestClient player, String key, Function<Store, CompletionStage<?>> task) {
    work = task;
    return player.request(7, 1, null, key);
  }

  /** The JSON under a key of the group {@code guild}, with single quotes. */
  String stored(String key) {
    return inGuild(guild -> guild.get(key, JsonNode.class))
        .map(json -> json.toString().replace('"', '\''))
        .orElse("nothing");
  }

  static String failure(Reply reply) {
    return reply.code() + " " + reply.reason();
  }
}
