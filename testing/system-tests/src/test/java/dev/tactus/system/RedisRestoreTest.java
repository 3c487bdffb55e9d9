package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static dev.tactus.system.ClusterFixture.texts;
import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the manual's section on backing up Redis. */
class RedisRestoreTest {
  private static final Map<String, String> SHIFT = Map.of("kind", "shift");

  @TempDir Path folder;

  @Test
  void theManualsStepsBringBackAccountsValuesAndRunningMatches() throws IOException {
    List<String> steps = stepsInTheManual();
    assertThat(steps).hasSize(3).endsWith("./tactus store accept\n");
    try (RedisProcess redis = new RedisProcess(folder, RedisProcess.Mode.STANDALONE);
        ServerProcess node = redis.serve(new ServerProcess(folder))) {
      PluginJars.plugin("wages").resource("Wages.java").writeTo(node.dropIn());
      node.start();
      String player;
      String ended;
      try (WireClient ann = WireClient.pack(node.tcpPort());
          WireClient bob = WireClient.pack(node.tcpPort())) {
        player = dataOf(login(ann, "a")).path("player").asText();
        dataOf(ann.request(1002, 2, SHIFT));
        dataOf(ann.request(1003, 1));
        dataOf(ann.request(7, 1));
        dataOf(login(bob, "b"));
        ended = dataOf(bob.request(1002, 2, SHIFT)).path("room").asText();
        dataOf(bob.request(1003, 1));
        run(steps.get(0), redis);
        dataOf(bob.request(1003, 2));
        Path record = node.dataDir().resolve("records/shift-" + ended + ".rec");
        eventually(() -> assertThat(record).exists());
        dataOf(ann.request(7, 1));
        node.kill();
      }

      redis.kill();
      run(steps.get(1), redis);
      redis.restart();
      assertThat(node.run("run").err()).contains("older than it was", "tactus store accept");
      assertThat(node.run("store", "accept").status()).isZero();

      node.start();
      try (WireClient ann = WireClient.pack(node.tcpPort());
          WireClient bob = WireClient.pack(node.tcpPort())) {
        assertThat(dataOf(login(ann, "a")).path("player").asText()).isEqualTo(player);
        assertThat(dataOf(ann.request(1003, 1)).asInt()).as("moves").isEqualTo(2);
        assertThat(dataOf(ann.request(7, 1)).asInt()).as("purchases").isEqualTo(2);
        assertThat(texts(dataOf(login(bob, "b")).path("rooms"))).isEmpty();
        assertThat(node.log()).contains("has lost the end of room " + ended);
      }

      redis.cli("FLUSHALL");
      try (WireClient ann = WireClient.pack(node.tcpPort())) {
        assertThat(login(ann, "a").path("reason").asText()).isEqualTo("store_lost");
        node.awaitLog("the store is gone");
        assertThat(node.run("store", "accept").status()).isZero();
        node.awaitLog("joins afresh");
        eventually(
            () -> assertThat(dataOf(login(ann, "a")).path("player").asText()).isNotEqualTo(player));
        eventually(() -> assertThat(dataOf(ann.request(7, 2)).asInt()).as("coins").isZero());
      }
    }
  }

  private static JsonNode login(WireClient client, String letter) throws IOException {
    return client.request(1001, 2, Map.of("method", "guest", "device", letter.repeat(16)));
  }

  private static List<String> stepsInTheManual() throws IOException {
    String page = Files.readString(TactusCommand.HOME.resolve("docs/server/backup.md"));
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(page.substring(page.indexOf("\n## Redis\n")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private void run(String commands, RedisProcess redis) throws IOException {
    for (Map.Entry<Integer, Path> primary : redis.folders().entrySet()) {
      try (AuthorShell shell =
          new AuthorShell(Files.createDirectories(folder.resolve("backup-" + primary.getKey())))) {
        shell.run(
            "REDIS_URL=redis://127.0.0.1:%d REDIS_DIR='%s'\n%s"
                .formatted(primary.getKey(), primary.getValue(), commands));
      }
    }
  }
}
