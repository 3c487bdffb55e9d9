package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A game's data goes from SQLite to Redis and back, and its script goes on with it. */
class StoreMoveTest {
  private static final String LOADER =
      """
      local tactus = require "tactus"
      tactus.public_route(7, 1, function(request)
        tactus.store:leaderboard("best"):submit("ann", 9)
        return tactus.store:group("visits"):once(request.data.key):increment("all")
      end)
      tactus.public_route(7, 2, function()
        local redis, heard = require "redis", nil
        redis.subscribe("news", function(message) heard = message end)
        redis.call("SET", "bytes", "\\0\\255")
        redis.publish("news", redis.call("GET", "bytes"))
        while not heard do tactus.sleep(0.01) end
        local blocked = pcall(redis.call, "BLPOP", "list", 0)
        return { redis.call("INCRBY", "count", 5), heard:byte(2), blocked, redis.call("GET", "absent") == nil }
      end)
      """;

  @TempDir Path folder;

  @Test
  void aStoreMovesToRedisAndBack() throws IOException {
    try (RedisProcess redis = new RedisProcess(folder, RedisProcess.Mode.STANDALONE);
        ServerProcess server = new ServerProcess(folder)) {
      Files.writeString(
          Files.createDirectories(folder.resolve("scripts/framework")).resolve("loader.lua"),
          LOADER);
      redis
          .serve(server)
          .set("plugins.lua.script_dir", folder.resolve("scripts"))
          .set("plugins.redis.enabled", false)
          .start();
      assertThat(server.banner()).contains("redis (disabled)");
      assertThat(visit(server, "first")).isEqualTo(1);
      Path early = folder.resolve("early.jsonl");
      assertThat(server.run("store", "export", early.toString()).out()).contains("Exported");
      assertThat(server.run("store", "import", early.toString(), "--overwrite").err())
          .contains("another node is using the data_dir");
      server.stop();
      Path file = folder.resolve("game.jsonl");
      assertThat(server.run("store", "export", file.toString()).out()).contains("Exported");
      List<String> lines = Files.readAllLines(file);

      server.set("plugins.redis.enabled", true);
      Path cut = Files.write(folder.resolve("cut.jsonl"), lines.subList(0, lines.size() - 1));
      assertThat(server.run("store", "import", cut.toString()).err()).contains("is cut short");
      assertThat(server.run("store", "import", file.toString()).out()).contains("Imported");
      assertThat(server.run("store", "import", file.toString()).err()).contains("has data already");
      Path back = folder.resolve("back.jsonl");
      server.run("store", "export", back.toString());
      assertThat(Files.readAllLines(back)).containsExactlyInAnyOrderElementsOf(lines);

      server.start();
      assertThat(visit(server, "second")).isEqualTo(2);
      assertThat(visit(server, "first")).isEqualTo(1);
      try (WireClient client = WireClient.pack(server.tcpPort())) {
        assertThat(client.request(7, 2).path("data")).hasToString("[5,255,false,true]");
      }
    }
  }

  @Test
  void onlyAnImportMakesADataDirAndItIsPrivate() throws IOException {
    ServerProcess server = new ServerProcess(folder);
    Path file = folder.resolve("game.jsonl");
    assertThat(server.run("store", "export", file.toString()).err())
        .contains("there is no store in");
    CommandLineTest.assertOneLine(
        server.run("store", "import", file.toString()), 2, "doesn't exist");
    assertThat(server.dataDir()).doesNotExist();

    Files.writeString(file, "{\"tactus_store\":1}\n{\"end\":0}\n");
    assertThat(server.run("store", "import", file.toString()).out()).contains("Imported 0 rows");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(server.dataDir())))
        .isEqualTo("rwx------");
  }

  private static int visit(ServerProcess server, String key) throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      return client.request(7, 1, Map.of("key", key)).path("data").asInt();
    }
  }
}
