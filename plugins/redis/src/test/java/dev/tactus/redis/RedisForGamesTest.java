package dev.tactus.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

class RedisForGamesTest {
  record Heard(String channel, String message) {}

  private final List<Heard> heard = new ArrayList<>();
  private ServiceContext game;
  private TestNode node;

  @ParameterizedTest
  @EnumSource
  void aGameSendsCommandsAndHearsChannels(Settings.Mode mode, @TempDir Path folder)
      throws IOException {
    ServiceProvider provider =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "game",
                    context -> {
                      game = context;
                      context.on("heard", Heard.class, call -> heard.add(call.data()));
                      return new Service() {};
                    }));
    TestNode.Builder builder =
        TestNode.builder().plugin("redis", RedisForGames.class).plugin("game", provider);
    if (mode == Settings.Mode.SENTINEL) {
      builder.set("plugins.redis.sentinel.name", "game");
    }
    try (RedisServer server = RedisServer.start(mode, folder);
        TestNode started =
            builder
                .set("plugins.redis.mode", mode.name().toLowerCase(Locale.ROOT))
                .set("plugins.redis.addresses", "['" + server.addresses().get(0) + "']")
                .start()) {
      node = started;
      checkCommands();
      server.onEachNode(redis -> redis.configSet("maxmemory", "1"));
      assertThat(command("SET", "a", 1)).startsWith("503");
      server.onEachNode(redis -> redis.configSet("maxmemory", "0"));
      checkChannels(server);
    }
  }

  private void checkCommands() {
    for (String key : List.of("a", "b", "c")) {
      assertThat(command("SET", key, "é")).isEqualTo("\"OK\"");
      assertThat(command("EVAL", "return {redis.call('GET', KEYS[1]), 2, false}", 1, key))
          .isEqualTo("[\"é\",2,null]");
    }
    assertThat(command("incrby", "count", 5)).isEqualTo("5");
    assertThat(command("GET", "absent")).isEqualTo("null");
    assertThat(command("XREAD", "STREAMS", "block", 0)).isEqualTo("null");
    assertThat(command("LPUSH", "a", 1)).startsWith("400 WRONGTYPE");
    assertThat(command("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM")).isEqualTo("\"OK\"");
    assertThat(command("XGROUP", "CREATE", "s", "g", "$")).startsWith("400 BUSYGROUP");
    assertThat(command("EVAL", "return {1, redis.pcall('LPUSH', KEYS[1], 1)}", 1, "a"))
        .startsWith("[1,\"WRONGTYPE");
    assertThat(command("blpop", "list", 0)).startsWith("400 BLPOP blocks");
    assertThat(command("XREAD", "BLOCK", 0, "STREAMS", "s", "$")).startsWith("400 BLOCK blocks");
    assertThat(command("MULTI")).startsWith("400 MULTI would change");
    assertThat(command("SET", "a", List.of())).startsWith("400 A command's words");
    assertThat(command()).startsWith("400 A command needs a name");
  }

  private void checkChannels(RedisServer server) {
    Map<String, Object> news =
        Map.of("channel", "news", "service", game.handle(), "method", "heard");
    assertThat(call("subscribe", news)).isEqualTo("null");
    command("PUBLISH", "news", "one");
    until(() -> heard.contains(new Heard("news", "one")));

    server.onEachNode(
        redis -> redis.clientKill(ClientKillParams.clientKillParams().type(ClientType.PUBSUB)));
    until(() -> subscribers(server) == 1);
    command("PUBLISH", "news", "two");
    until(() -> heard.size() == 2);

    call("unsubscribe", news);
    until(() -> subscribers(server) == 0);
  }

  private static long subscribers(RedisServer server) {
    AtomicLong count = new AtomicLong();
    server.onEachNode(redis -> count.addAndGet(redis.pubsubNumSub("news").get("news")));
    return count.get();
  }

  private String command(Object... words) {
    return call("command", List.of(words));
  }

  private String call(String method, Object data) {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    game.post(
        () ->
            game.service("redis/client")
                .call(method, data, JsonNode.class)
                .whenComplete(
                    (reply, failure) ->
                        outcome.complete(
                            failure instanceof TactusException refusal
                                ? refusal.code() + " " + refusal.getMessage()
                                : String.valueOf(failure == null ? reply : failure))));
    until(outcome::isDone);
    return outcome.join();
  }

  private void until(BooleanSupplier condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              node.settle();
              return condition.getAsBoolean();
            });
  }
}
