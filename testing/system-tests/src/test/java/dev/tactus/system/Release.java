package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.value.Sha256;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The data that a released version made, and how a node is set up to open it. */
record Release(String version) {
  private static final Path ALL =
      TactusCommand.HOME.resolve("testing/system-tests/src/test/resources/released");
  static final String STORE = "plugins/store-sqlite/store.db";
  static final Map<String, Object> PASSWORD =
      Map.of("method", "password", "username", "eve", "password", "correct horse");

  static List<Release> all() throws IOException {
    try (Stream<Path> entries = Files.list(ALL)) {
      return entries
          .filter(Files::isDirectory)
          .map(folder -> new Release(folder.getFileName().toString()))
          .toList();
    }
  }

  Path file(String name) {
    return ALL.resolve(version).resolve(name);
  }

  /** A node with the Lua game, and no data. */
  ServerProcess node(Path folder) throws IOException {
    return new ServerProcess(folder)
        .set("listeners.protobuf", "{port: 0, framing: be16, codec: protobuf}")
        .set("plugins.lua.script_dir", file("scripts"))
        .set("plugins.example-arena.enabled", false)
        .set("plugins.example-cards.enabled", false)
        .set("plugins.example-guess.enabled", false);
  }

  ServerProcess clusterOfOne(Path folder, RedisProcess redis) throws IOException {
    // 0.1.0 signed its builds with a secret that is now too short. HMAC pads a key with zeros, so
    // this longer one is the same key.
    String secret = "\"released" + "\\0".repeat(8) + "\"";
    return redis
        .serve(node(folder))
        .set("cluster", "{port: 0, secret: " + secret + ", heartbeat: 500ms}");
  }

  Path installDice(ServerProcess node) throws IOException {
    return PluginJars.plugin("dice")
        .source(Files.readString(file("Dice.java")))
        .source(Files.readString(file("Chores.java")))
        .writeTo(node.dropIn());
  }

  /** A node with both games, on a copy of the store and the records. */
  ServerProcess restoredNode(Path folder) throws IOException {
    ServerProcess node = node(folder);
    String compiled = Sha256.hex(Files.readAllBytes(installDice(node)));
    Path store = node.dataDir().resolve(STORE);
    Files.createDirectories(store.getParent());
    Files.copy(file("store.db"), store);
    Path records = Files.createDirectories(node.dataDir().resolve("records"));
    for (Path record : filesIn(file("records"))) {
      String recorded = jarHashIn(record);
      String bytes = Files.readString(record, ISO_8859_1);
      Files.writeString(
          records.resolve(record.getFileName()),
          recorded.isEmpty() ? bytes : bytes.replace(recorded, compiled),
          ISO_8859_1);
    }
    return node;
  }

  /** Empty for a game in Lua. */
  private static String jarHashIn(Path file) throws IOException {
    try (MatchRecord record = new MatchRecord(new RecordFile(file))) {
      return record.opening().getBuild().getPlugins(0).getHash();
    }
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static WireClient guest(ServerProcess node, String name) throws IOException {
    return login(node, Map.of("method", "guest", "device", "the test device of " + name));
  }

  static WireClient login(ServerProcess node, Map<String, Object> how) throws IOException {
    WireClient client = WireClient.pack(node.tcpPort());
    dataOf(client.request(1001, 2, how));
    return client;
  }

  /** Sends a request with an idempotency key, and gives the reply's data. */
  static JsonNode once(WireClient client, String key, int type, int action, Integer data)
      throws IOException {
    client.sendText(
        "{\"type\":%d,\"action\":%d,\"index\":99,\"key\":\"%s\",\"data\":%s}"
            .formatted(type, action, key, data));
    return dataOf(client.reply(99));
  }
}
