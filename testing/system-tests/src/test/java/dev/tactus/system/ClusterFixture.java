package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two gates and two game nodes with the plugins {@code Forwarder.java} and {@code Races.java}. The
 * east gate is the only mgr, and the west gate the only login node. Nothing runs both a gate and a
 * game, so whatever a client does crosses a link.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterFixture {
  static final int FORWARDER = 8;
  static final int FORWARD = 1;
  static final int BRANCH = 2;
  static final int HUB = 3;
  static final int EARN = 4;
  static final int FILTERED = 5;
  static final int NEWS = 9;

  private static final String DOORMAN =
      """
      local tactus, mgr, unwelcome = require "tactus", require "mgr", ...
      tactus.gate(function(login)
        if login.client == unwelcome then tactus.refuse("no_" .. unwelcome, "Not you.") end
      end)
      mgr.on_node_up(function(node) tactus.log.info("Lua has met node", node.id) end)
      mgr.on_node_down(function(node) tactus.log.info("Lua has lost node", node.id, "and lists", #mgr.nodes()) end)
      """;

  private static final String CROWD =
      """
      local things = {}
      for id = 1, 100 do things[id] = { id = id } end
      return { budget = 400, view = function() return { things = things } end }
      """;

  private static final String SINGLETON =
      """
      local tactus, visits = require "tactus", 0
      tactus.route(7700, 1, function()
        visits = visits + 1
        return { node = server_id, visits = visits }
      end)
      """;

  @AutoClose ClusterProcesses cluster;
  JsonNode loginBeforeAnyGame;
  ServerProcess east;
  ServerProcess west;
  Map<Integer, ServerProcess> games;

  private final RedisProcess.Mode mode;
  private final List<WireClient> clients = new ArrayList<>();

  /** A client that has logged in. */
  record Guest(WireClient client, String device, String id, String resume) {
    JsonNode ask(int type, int action, Object data) throws IOException {
      return dataOf(client.request(type, action, data));
    }

    String enter(int action, Map<String, ?> data) throws IOException {
      return ask(1002, action, data).path("room").asText();
    }

    /** Has the branch on one node call a method of its own. */
    JsonNode at(int node, String method, Object data) throws IOException {
      return ask(FORWARDER, FORWARD, forward("branch-" + node, method, data));
    }

    /** Takes a step in the player's only race, and gives their total. */
    int run(int metres) throws IOException {
      return ask(1003, RaceFixture.STEP, Map.of("metres", metres)).path("totalMetres").asInt();
    }
  }

  ClusterFixture(RedisProcess.Mode mode) {
    this.mode = mode;
  }

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster = new ClusterProcesses(folder, mode);
    east = cluster.node(1, "mgr", "gate");
    west = cluster.node(3, "gate", "login");
    west.set("listeners.native", "{port: 0, codec: protobuf}");
    games = Map.of(4, cluster.node(4, "game"), 5, cluster.node(5, "game"));
    Path jars = Files.createDirectory(folder.resolve("games"));
    PluginJars.plugin("forwarder").resource("Forwarder.java").writeTo(jars);
    RaceFixture.installRaces(jars);
    for (int id : games.keySet()) {
      games
          .get(id)
          .pluginsDirs(TactusCommand.HOME.resolve("plugins-dist"), jars)
          .set("plugins.matchmaker.interval", "50ms")
          .env("NODE", "" + id);
    }
    ServerProcess[] all = {east, west, games.get(4), games.get(5)};
    // A busy machine must not pass for a silent node.
    Stream.of(all).forEach(node -> node.set("cluster.heartbeat", "3s"));
    Path scripts = scriptsIn(folder);
    Stream.of(all).forEach(node -> node.set("plugins.lua.script_dir", scripts));
    ClusterProcesses.start(east, west);
    loginBeforeAnyGame = connect(east).request(1001, 2, loginFrom("old"));
    ClusterProcesses.start(games.get(4), games.get(5));
  }

  /**
   * The shipped Lua game, a room with a budget, a singleton, and two services that each turn one
   * client away and watch the nodes.
   */
  private static Path scriptsIn(Path folder) throws IOException {
    Path shipped = TactusCommand.HOME.resolve("scripts");
    Path scripts = folder.resolve("scripts");
    try (Stream<Path> files = Files.walk(shipped)) {
      for (Path file : files.toList()) {
        Files.copy(file, scripts.resolve(shipped.relativize(file)));
      }
    }
    Files.writeString(scripts.resolve("rooms/crowd.lua"), CROWD);
    Files.writeString(scripts.resolve("service/doorman.lua"), DOORMAN);
    Files.writeString(scripts.resolve("framework/singleton.lua"), SINGLETON);
    Files.writeString(
        scripts.resolve("framework/loader.lua"),
        "tactus.launch('doorman', 'red') tactus.launch('doorman', 'blue')",
        StandardOpenOption.APPEND);
    return scripts;
  }

  static Map<String, String> loginFrom(String client) {
    return Map.of("method", "guest", "device", "d".repeat(16), "client", client);
  }

  @AfterEach
  void closeClients() throws IOException {
    for (WireClient client : clients) {
      client.close();
    }
    clients.clear();
  }

  WireClient connect(ServerProcess gate) throws IOException {
    WireClient client = WireClient.pack(gate.tcpPort());
    clients.add(client);
    return client;
  }

  Guest guest(ServerProcess gate) throws IOException {
    return guest(gate, UUID.randomUUID().toString());
  }

  Guest guest(ServerProcess gate, String device) throws IOException {
    WireClient client = connect(gate);
    JsonNode welcome = dataOf(client.request(1001, 2, Map.of("method", "guest", "device", device)));
    return new Guest(
        client, device, welcome.path("player").asText(), welcome.path("resume").asText());
  }

  static Map<String, Object> forward(String service, String method, Object data) {
    return Map.of("service", service, "method", method, "data", data);
  }

  static JsonNode dataOf(JsonNode reply) {
    assertThat(reply.path("code").asInt()).as("%s", reply).isEqualTo(200);
    return reply.path("data");
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
