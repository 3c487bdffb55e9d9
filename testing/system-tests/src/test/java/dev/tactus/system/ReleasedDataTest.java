package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Opening;
import dev.tactus.spi.record.Frame;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's build opens what a released one has stored, and refuses what a newer one may store. */
@ParameterizedClass
@MethodSource("dev.tactus.system.Release#all")
class ReleasedDataTest {
  @Parameter Release release;
  @TempDir Path folder;

  @Test
  void aNodeGoesOnFromTheFilesAndAnswersAsItDid() throws IOException {
    try (ServerProcess node = release.restoredNode(folder)) {
      Path records = node.dataDir().resolve("records");
      ByteString opening = Opening.newBuilder().setVersion(3).build().toByteString();
      byte[] newer = new Frame(Frame.START, 0, opening).bytes().toByteArray();
      Path left = Files.write(records.resolve("tmp_7_tmp"), newer);
      node.start();
      assertThat(node.awaitLog("Room 7 is suspended")).contains("its format is version 3");
      assertStoreOpens(node);
      assertLuaMatchGoesOn(node);
      // Each of these plays one of the Java game's unfinished matches to its end.
      for (Transcript.Dialect dialect : Transcript.Dialect.values()) {
        try (Transcript transcript = new Transcript(release, dialect, node)) {
          transcript.replay();
        }
      }
      node.stop();
      assertThat(left).hasBinaryContent(newer);

      String verdicts = node.run("record", "verify", records.toString()).out();
      assertThat(verdicts).contains("7 the same, 0 different, 1 unusable", "reads up to 2");
    }
  }

  @Test
  void everyCommandStillHasItsFlags() throws IOException {
    for (String line : Files.readAllLines(release.file("commands.txt"))) {
      String[] parts = line.split(": ", 2);
      String help = TactusCommand.run(folder, (parts[0] + " --help").split(" ")).out();
      assertThat(help.split("[^\\w-]+")).as(parts[0]).contains(parts[1].split(" "));
    }
  }

  @Test
  void anExportImportsAndComesOutTheSame() throws IOException {
    ServerProcess node = release.node(folder);
    Path export = release.file("store.jsonl");
    Path newer = Files.writeString(folder.resolve("newer.jsonl"), "{\"tactus_store\":2}\n");
    assertThat(node.run("store", "import", newer.toString()).err())
        .contains("of format 2, and this Tactus reads up to 1");

    assertThat(node.run("store", "import", export.toString()).out()).contains("Imported");
    Path again = folder.resolve("again.jsonl");
    node.run("store", "export", again.toString());
    assertThat(lastingRows(again)).hasSizeGreaterThan(10).isEqualTo(lastingRows(export));
  }

  /** Without the resume tokens, which expire within days, and the end, which counts them. */
  private static Set<String> lastingRows(Path export) throws IOException {
    return Files.readAllLines(export).stream()
        .filter(row -> !row.contains("\"key\":\"resume\"") && !row.startsWith("{\"end\""))
        .collect(Collectors.toSet());
  }

  @Test
  void aClusterGoesOnFromTheKeysInRedis() throws IOException {
    // Without the room's script, the node must take the signed one from the directory.
    Path scripts = folder.resolve("scripts");
    Files.createDirectories(scripts.resolve("framework"));
    String loader = "framework/loader.lua";
    Files.copy(release.file("scripts").resolve(loader), scripts.resolve(loader));
    try (RedisProcess redis = new RedisProcess(folder, RedisProcess.Mode.STANDALONE);
        ServerProcess node = release.clusterOfOne(folder, redis)) {
      assertThat(redis.load(release.file("redis.txt"))).doesNotContain("ERR", "Invalid");
      node.set("plugins.lua.script_dir", scripts).start();
      assertStoreOpens(node);
      assertLuaMatchGoesOn(node);
      File records = node.dataDir().resolve("records").toFile();
      eventually(() -> assertThat(records.list((in, name) -> name.endsWith(".rec"))).hasSize(2));
    }
  }

  /** Eve's account, her values, her score and her idempotency key are all still there. */
  private static void assertStoreOpens(ServerProcess node) throws IOException {
    try (WireClient eve = Release.login(node, Release.PASSWORD)) {
      assertThat(dataOf(eve.request(7, 3)))
          .hasToString("[\"Zoë\",3,\"a sword\",\"coins offer\",1]");
      assertThat(Release.once(eve, "first", 7, 2, null)).hasToString("[10,7]");
      assertThat(Release.once(eve, "second", 7, 2, null)).hasToString("[20,14]");
    }
  }

  private static void assertLuaMatchGoesOn(ServerProcess node) throws IOException {
    try (WireClient cy = Release.guest(node, "cy");
        StateWatchers watchers = new StateWatchers(node.webPort())) {
      JsonNode state = cy.wholePush(1002, 100);
      assertThat(state.at("/data/state/total").asInt()).isEqualTo(7);
      String room = state.path("room").asText();
      watchers.join(room);
      watchers.await(room, "/total", 7);
      assertThat(dataOf(cy.request(1003, 1, 5)).asInt()).isEqualTo(12);
      watchers.await(room, "/total", 12);
      dataOf(cy.request(1003, 2));
    }
  }
}
