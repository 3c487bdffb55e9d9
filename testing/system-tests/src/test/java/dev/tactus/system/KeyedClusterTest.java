package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Keyed services in Java and Lua, and the matchmaker, on a gate and two game nodes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KeyedClusterTest {
  private static final int JAVA = 1;
  private static final int LUA = 2;
  private static final int LOADER = 3;
  private static final int KEYS = 16;
  private static final int KINDS = 8;

  private static final String LOADER_SCRIPT =
      """
      local tactus, skynet = require "tactus", require "skynet"
      skynet.setenv("node", tostring(server_id))
      tactus.register "front"
      tactus.route(7, 3, function() return server_id end)
      tactus.on_event("ready", function() tactus.log.info("The loader is ready") end)
      """;

  private static final String TALLY_SCRIPT =
      """
      local tactus, skynet, key = require "tactus", require "skynet", ...
      local saved = tactus.store:group(key)
      local count = saved:get "count" or 0
      tactus.on("add", function()
        count = count + 1
        local now = { node = tonumber(skynet.getenv "node"), count = count }
        saved:put("count", count)
        return now
      end)
      """;

  private final List<WireClient> clients = new ArrayList<>();
  private ClusterProcesses cluster;
  private ServerProcess gate;
  private ServerProcess first;
  private ServerProcess second;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster = new ClusterProcesses(folder, RedisProcess.Mode.STANDALONE);
    PluginJars.plugin("tallies").resource("Tallies.java").writeTo(cluster.dropIn());
    Path scripts = folder.resolve("scripts");
    Files.writeString(
        Files.createDirectories(scripts.resolve("framework")).resolve("loader.lua"), LOADER_SCRIPT);
    Files.writeString(
        Files.createDirectories(scripts.resolve("keyed")).resolve("tally.lua"), TALLY_SCRIPT);
    gate = cluster.node(1, "mgr", "gate", "login").set("limits.messages_per_second", 0);
    first = cluster.node(3, "game").env("NODE", "3");
    second = cluster.node(4, "game").env("NODE", "4");
    for (ServerProcess node : List.of(gate, first, second)) {
      node.set("plugins.lua.script_dir", scripts).set("plugins.matchmaker.interval", "50ms");
    }
    ClusterProcesses.start(gate, first, second);
    awaitLoaders();
  }

  @AfterAll
  void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
    for (WireClient client : clients) {
      client.close();
    }
  }

  private WireClient guest() throws IOException {
    WireClient client = WireClient.pack(gate.tcpPort());
    clients.add(client);
    served(client, 1001, 2, Map.of("method", "guest", "device", UUID.randomUUID().toString()));
    return client;
  }

  /** Repeats the request while the cluster can't serve it. */
  private static JsonNode served(WireClient client, int type, int action, Object data) {
    return dataOf(
        await()
            .atMost(TactusCommand.PATIENCE)
            .pollDelay(Duration.ZERO)
            .until(
                () -> client.request(type, action, data),
                reply -> reply.path("code").asInt() < 503));
  }

  /** Waits until Lua's loader has answered a player on each game node. */
  private void awaitLoaders() {
    Set<Integer> nodes = new HashSet<>();
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(
            () -> {
              nodes.add(guest().request(7, LOADER).path("data").asInt());
              return nodes.containsAll(List.of(3, 4));
            });
  }

  /** Adds one to each key's count, which must then be {@code expected}, and gives the nodes. */
  private Set<Integer> addToAll(int language, String prefix, int expected) throws IOException {
    WireClient client = guest();
    Set<Integer> nodes = new HashSet<>();
    for (int key = 0; key < KEYS; key++) {
      JsonNode answer = served(client, 7, language, prefix + key);
      assertThat(answer.path("count").asInt()).as("%s%d", prefix, key).isEqualTo(expected);
      nodes.add(answer.path("node").asInt());
    }
    return nodes;
  }

  @Test
  @Order(1)
  void keysAreSpreadOverTheGameNodesAndEachHasOneService() throws IOException {
    for (int round = 1; round <= 4; round++) {
      assertThat(addToAll(JAVA, "spread", round)).containsExactlyInAnyOrder(3, 4);
      assertThat(addToAll(LUA, "spread", round)).containsExactlyInAnyOrder(3, 4);
    }
  }

  @Test
  @Order(2)
  void theMatchmakersKindsAreSpreadAndAPlayerHasOneTicketOverAllOfThem() throws IOException {
    for (int kind = 0; kind < KINDS; kind++) {
      WireClient ann = guest();
      Map<String, String> next = Map.of("kind", "duel" + (kind + 1) % KINDS);
      dataOf(ann.request(1004, 1, next));
      Map<String, String> wish = Map.of("kind", "duel" + kind);
      assertThat(ann.request(1004, 1, wish).path("reason").asText()).isEqualTo("already_queued");
      assertThat(dataOf(ann.request(1004, 2)).path("cancelled").asBoolean()).isTrue();
      assertThat(ann.push(1004, 101).path("reason").asText()).isEqualTo("cancelled");

      assertMatched(ann, guest(), wish);
    }
    assertThat(first.log()).contains("LAUNCH matchmaker/queue");
    assertThat(second.log()).contains("LAUNCH matchmaker/queue");
  }

  private static void assertMatched(WireClient ann, WireClient bob, Map<String, String> wish)
      throws IOException {
    JsonNode ticket = served(ann, 1004, 1, wish).path("ticket");
    served(bob, 1004, 1, wish);
    JsonNode found = ann.push(1004, 100);
    assertThat(found.path("ticket")).isEqualTo(ticket);
    assertThat(bob.push(1004, 100).path("room")).isEqualTo(found.path("room"));
  }

  @Test
  @Order(3)
  void aFrozenNodeLosesItsKeysAndStartsItsLoaderAgainWhenItWakes() throws IOException {
    addToAll(JAVA, "frozen", 1);
    addToAll(LUA, "frozen", 1);

    first.pause();
    assertThat(addToAll(JAVA, "frozen", 2)).containsExactly(4);
    assertThat(addToAll(LUA, "frozen", 2)).containsExactly(4);
    first.resume();

    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> first.log().split("The loader is ready", -1).length == 3);
    awaitLoaders();
    assertThat(first.log()).doesNotContain("is left out");
    addToAll(JAVA, "frozen", 3);
    addToAll(LUA, "frozen", 3);
  }

  @Test
  @Order(4)
  void theKeysOfAKilledNodeGoOnAtTheOther() throws IOException {
    assertThat(addToAll(JAVA, "killed", 1)).containsExactlyInAnyOrder(3, 4);
    assertThat(addToAll(LUA, "killed", 1)).containsExactlyInAnyOrder(3, 4);

    second.kill();

    assertThat(addToAll(JAVA, "killed", 2)).containsExactly(3);
    assertThat(addToAll(LUA, "killed", 2)).containsExactly(3);
    for (int kind = 0; kind < KINDS; kind++) {
      assertMatched(guest(), guest(), Map.of("kind", "duel" + kind));
    }
  }
}
