package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.system.TactusCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backup is restored by the manual's own commands, in a home that has nothing of the game. */
class RestoreTest {
  private static final String CONF =
      """
      plugins_dir: [plugins-dist, '%s']
      listeners: {tcp: {transport: tcp, port: 0}}
      plugins:
        console: {port: 0}
        lua: {secrets: {word: '${WORD}'}}
      """;
  private static final String LOADER =
      """
      local tactus = require "tactus"
      tactus.public_route(9, 1, function() return { word = tactus.secret "word" } end)
      """;
  private static final Map<String, String> GUEST =
      Map.of("method", "guest", "device", "the test device of ann");

  @TempDir Path folder;

  @Test
  void aRestoredNodeHasItsPlayersMatchesScriptsPluginsAndTheirFiles() throws IOException {
    Path old = folder.resolve("old");
    Path jars = Files.createDirectory(folder.resolve("jars"));
    Path backup = folder.resolve("tactus.zip");
    install(old, jars);
    String player;
    String room;
    try (TactusCommand node = launch(old, "run");
        WireClient ann = WireClient.pack(portOf(node))) {
      player = ann.request(1001, 2, GUEST).at("/data/player").asText();
      Map<String, Object> till =
          Map.of(
              "kind", "till", "options", Map.of("currency", "gold"), "join", Map.of("name", "a"));
      room = ann.request(1002, 1, till).at("/data/room").asText();
      ann.request(1003, 1, 7);
      await().atMost(TactusCommand.PATIENCE).until(() -> node.err().contains("The console is at"));
      assertThat(launch(old, "admin", "disable", "hello").finish().status()).isZero();
      assertThat(launch(old, "admin", "backup", backup.toString()).finish().status()).isZero();
    }
    assertThat(modeOf(backup)).isEqualTo("rw-------");
    try (ZipFile zip = new ZipFile(backup.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .noneMatch(name -> name.matches(".*(token|\\.env|-wal|lock)"));
    }

    Files.move(old, folder.resolve("lost home"));
    Files.move(jars, folder.resolve("lost jars"));
    Path home = Files.createDirectory(folder.resolve("new"));
    followTheManual(home);

    for (String file : List.of("data", "data/plugins/bans/lists/banned.txt", "conf/server.yaml")) {
      assertThat(modeOf(home.resolve(file))).as(file).endsWith("------");
    }
    Path bans = Files.move(jars.resolve("bans.jar"), folder.resolve("bans.jar"));
    Result check = launch(home, "check").finish();
    assertThat(check.err()).contains("without the plugin bans");
    Files.move(bans, jars.resolve("bans.jar"));
    try (TactusCommand node = launch(home, "run");
        WireClient ann = WireClient.pack(portOf(node))) {
      assertThat(node.out()).contains("hello (disabled by admin disable");
      JsonNode welcome = ann.request(1001, 2, GUEST).path("data");
      assertThat(welcome.path("player").asText()).isEqualTo(player);
      assertThat(welcome.path("rooms").toString()).contains(room);
      assertThat(ann.request(1003, 1, 1).path("data").asInt()).isEqualTo(8);
      assertThat(ann.request(9, 1).at("/data/word").asText()).isEqualTo("from the environment");
      assertThat(ann.request(8, 1).path("data").asText()).isEqualTo("eve");
    }
  }

  private static void install(Path home, Path jars) throws IOException {
    write(home.resolve("conf/server.yaml"), CONF.formatted(jars));
    write(home.resolve("scripts/framework/loader.lua"), LOADER);
    write(home.resolve("scripts/.env"), "WORD=hidden");
    write(home.resolve("data/plugins/bans/lists/banned.txt"), "eve");
    Path shipped = Files.createDirectory(home.resolve("plugins-dist"));
    for (String id : List.of("auth", "codec-json", "console", "lua", "recorder", "store-sqlite")) {
      Path jar = TactusCommand.HOME.resolve("plugins-dist/" + id + ".jar");
      Files.createSymbolicLink(shipped.resolve(jar.getFileName()), jar);
    }
    PluginJars.plugin("till").resource("Till.java").writeTo(shipped);
    PluginJars.plugin("bans").resource("Bans.java").writeTo(jars);
    PluginJars.plugin("hello").writeTo(jars);
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  /** Runs the commands under "Restoring", up to the start of the node. */
  private void followTheManual(Path home) throws IOException {
    String page = Files.readString(TactusCommand.HOME.resolve("docs/server/backup.md"));
    String steps = firstGroup("(?s)## Restoring.*?```sh\n(.*?)\\./tactus run", page);
    Result result =
        new TactusCommand(List.of("sh", "-ec"), home, Map.of(), List.of(steps)).finish();
    assertThat(result.status()).as(result.err()).isZero();
  }

  private TactusCommand launch(Path home, String... arguments) throws IOException {
    Path jar = TactusCommand.HOME.resolve("server-core/cli/target/server-core.jar");
    List<String> java =
        new ArrayList<>(TactusCommand.java("-XX:SharedArchiveFile=" + ClassArchive.of(jar), jar));
    java.add(java.indexOf("-jar"), "-Dtactus.home=" + home);
    return new TactusCommand(
        java, folder, Map.of("WORD", "from the environment"), List.of(arguments));
  }

  private static int portOf(TactusCommand node) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> !node.isAlive() || node.out().contains("Tactus ready"));
    assertThat(node.out()).as(node.err()).contains("Tactus ready");
    return Integer.parseInt(firstGroup("listeners +tcp .*:(\\d+)", node.out()));
  }

  private static String firstGroup(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  private static String modeOf(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
