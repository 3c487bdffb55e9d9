package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pf4j.util.FileUtils;

/** A game in PF4J's layouts, whose code, settings and files change under a running node. */
class DeployTest {
  private static Path workshop;

  @TempDir private Path folder;
  private ServerProcess server;
  private WireClient client;
  private Path deck;
  private Path scripts;

  /** The builds "one" and "two" differ in their library. */
  @BeforeAll
  static void build(@TempDir Path jars) throws IOException {
    workshop = jars;
    for (String word : List.of("one", "two")) {
      PluginJars.plugin(word)
          .source(
              "package lib;\npublic final class Words { public static String word() { return \"%s\"; } }"
                  .formatted(word))
          .resource("WordsDriver.java")
          .file("META-INF/services/java.sql.Driver", "lib.WordsDriver")
          .writeTo(jars);
    }
    PluginJars.plugin("classes")
        .against(jars.resolve("one.jar"))
        .resource("Cards.java")
        .file("defaults.yaml", "table: green\ndeck: deck.json\n")
        .writeTo(jars);
    PluginJars.plugin("reloads").resource("Reloads.java").writeTo(jars);
  }

  private static void layOut(Path root, String version, String word) throws IOException {
    Files.writeString(
        root.resolve("plugin.properties"),
        "\uFEFFplugin.id = cards \r\nplugin.version=" + version + "\r\nplugin.dependencies=\r\n");
    Files.copy(
        workshop.resolve(word + ".jar"),
        Files.createDirectories(root.resolve("lib")).resolve("words.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(workshop.resolve("classes.jar"));
        Stream<Path> files = Files.walk(jar.getPath("/"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = root.resolve("classes" + file);
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  private Path dropFolder(String name, String version, String word) throws IOException {
    Path root = Files.createDirectory(folder.resolve(name));
    layOut(root, version, word);
    return Files.move(root, server.dropIn().resolve(name));
  }

  private Path dropZip(String name, String version, String word) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve(name), Map.of("create", true))) {
      layOut(zip.getPath("/"), version, word);
    }
    return Files.move(folder.resolve(name), server.dropIn().resolve(name));
  }

  private void saveDeck(String card) throws IOException {
    Files.writeString(deck, "[\n{\"name\": \"" + card + "\", \"cost\": 1}]");
  }

  private void saveConf(String table) throws IOException {
    server.conf(
        """
        listeners:
          tcp: {transport: tcp, port: 0}
          web: {transport: websocket, port: 0}
        plugins:
          cards: {table: %s, deck: '%s', token: sesame}
          lua: {script_dir: '%s'}
        """
            .formatted(table, deck, scripts));
  }

  private void saveScripts(String word) throws IOException {
    Files.writeString(scripts.resolve("web/word.txt"), word);
    Files.writeString(
        scripts.resolve("framework/loader.lua"),
        "require('tactus').public_route(7, 41, function() return '" + word + "' end)");
  }

  @BeforeEach
  void setUp() throws IOException {
    server = new ServerProcess(folder).set("watch_plugins", false);
    deck = folder.resolve("deck.json");
    scripts = Files.createDirectories(folder.resolve("scripts/framework")).getParent();
    Files.createDirectory(scripts.resolve("web"));
    saveDeck("ace");
    saveScripts("first");
    saveConf("green");
    Files.copy(workshop.resolve("reloads.jar"), server.dropIn().resolve("reloads.jar"));
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  private void start() throws IOException {
    if (client != null) {
      client.close();
    }
    client = WireClient.pack(server.start().tcpPort());
    ask(1001, 2, Map.of("method", "guest", "device", "the device of the deploy test"));
  }

  private JsonNode ask(int type, int action, Object data) throws IOException {
    JsonNode reply = client.request(type, action, data);
    assertThat(reply.path("code").asInt()).as("%s%n%s", reply, server.log()).isEqualTo(200);
    return reply.path("data");
  }

  /** Applies what has changed, and gives the outcomes' messages. */
  private String reload() throws IOException {
    return String.join("\n", ask(7, 11, null).findValuesAsText("message"));
  }

  private void rollBack(String id) throws IOException {
    assertThat(ask(7, 12, id).at("/0/result").asText()).isEqualTo("RELOADED");
  }

  /** What a new match runs on. */
  private String play() throws IOException {
    ask(1002, 2, Map.of("kind", "deal"));
    String answer = ask(1003, 1, null).asText();
    ask(1003, 2, null);
    return answer;
  }

  private static void eventually(ThrowingRunnable check) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(check);
  }

  private List<String> openJars() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + server.pid() + "/fd"))) {
      return descriptors
          .map(DeployTest::targetOf)
          .filter(file -> file.startsWith(server.dataDir().toString()) && file.endsWith(".jar"))
          .sorted()
          .toList();
    } catch (NoSuchFileException notLinux) {
      return List.of();
    }
  }

  private static String targetOf(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closed) {
      return "";
    }
  }

  @Test
  void theHigherVersionRunsAndTheListsAreObeyed() throws IOException {
    dropFolder("cards-1.9", "1.9", "one");
    Path newer = dropZip("cards-1.10.0.zip", "1.10.0", "two");
    start();
    assertThat(play()).isEqualTo("two green ace");
    assertThat(server.awaitLog("has the higher version"))
        .containsSubsequence("cards-1.10.0.zip", "cards-1.9");

    Path twin = dropZip("twin.zip", "1.10.0", "one");
    assertThat(reload()).contains("cards-1.10.0.zip", "twin.zip", "same version", "goes on");
    assertThat(play()).isEqualTo("two green ace");

    Files.delete(twin);
    Files.delete(newer);
    reload();
    assertThat(play()).isEqualTo("one green ace");

    Path disabled =
        Files.writeString(server.dropIn().resolve("disabled.txt"), "# Broken\r\ncards \r\n");
    assertThat(reload()).isEqualTo("Plugin cards stops");
    Files.delete(disabled);
    Path enabled = Files.writeString(server.dropIn().resolve("enabled.txt"), "\uFEFFreloads\n");
    assertThat(reload()).isEmpty();
    assertThat(server.run("check").out()).contains("cards (disabled by " + enabled + ")");
    Files.writeString(enabled, "reloads, cards");
    assertThat(client.request(7, 11).path("msg").asText())
        .contains("enabled.txt", "one plugin's id");
    Files.writeString(enabled, "reloads\ncards");
    assertThat(reload()).isEqualTo("Plugin cards 1.9 now serves");
  }

  @Test
  void codeSettingsAssetsAndScriptsRollBack() throws IOException {
    dropFolder("cards", "1.0.0", "one");
    start();
    dropZip("cards-2.zip", "2.0.0", "two");
    saveConf("red");
    saveDeck("king");
    saveScripts("second");
    reload();
    assertThat(play()).isEqualTo("two red king");
    assertThat(ask(7, 41, null).asText()).isEqualTo("second");

    rollBack("cards");
    rollBack("lua");
    assertThat(server.dataDir().resolve("rollbacks/cards"))
        .content()
        .contains("green")
        .doesNotContain("sesame");
    assertThat(play()).isEqualTo("one green ace");
    assertThat(reload()).isEmpty();
    start();
    assertThat(play()).isEqualTo("one green ace");
    assertThat(ask(7, 41, null).asText()).isEqualTo("first");
    assertThat(
            URI.create("http://127.0.0.1:" + server.webPort() + "/lua/word.txt")
                .toURL()
                .openStream())
        .hasContent("first");

    saveDeck("queen");
    saveScripts("third");
    reload();
    assertThat(play()).isEqualTo("one green queen");
    assertThat(ask(7, 41, null).asText()).isEqualTo("third");
    saveConf("blue");
    reload();
    assertThat(play()).isEqualTo("one blue queen");
    rollBack("cards");
    assertThat(play()).isEqualTo("one green queen");
    dropZip("cards-3.zip", "3.0.0", "two");
    reload();
    assertThat(play()).isEqualTo("two blue queen");
  }

  @Test
  void aBadAssetIsNamedAndAGoodOneIsPickedUp() throws IOException {
    dropFolder("cards", "1.0.0", "one");
    Files.delete(deck);
    server.set("watch_plugins", true);
    start();
    assertThat(server.awaitLog("cards is left out")).contains(deck.toString());
    saveDeck("king");
    server.awaitLog("Plugin cards 1.0.0 now serves");

    for (Map.Entry<String, String> mistake :
        Map.of(
                "[\n{\"name\": \"ace\",",
                "at line 2",
                "[{\"name\": \"ace\", \"cost\": -1}]",
                "in [0]: a cost is 0 or more",
                "[{\"name\": \"ace\", \"cost\": 1, \"cots\": 1}]",
                "in [0].cots: there is no such field",
                "[{\"name\": \"ace\"}]",
                "in [0].cost: it needs a value",
                "[{\"name\": \"ace\", \"cost\": \"low\"}]",
                "in [0].cost",
                "[{\"name\": \"ace\", \"name\": \"two\"}]",
                "Duplicate field 'name'")
            .entrySet()) {
      Files.writeString(deck, mistake.getKey());
      assertThat(reload()).contains(deck.toString(), mistake.getValue(), "goes on");
    }
    assertThat(play()).isEqualTo("one green king");
  }

  @Test
  void aReplacedOrRecordedBuildLeavesNothingBehind() throws IOException {
    Path first = dropFolder("cards", "1.0.0", "one");
    start();
    ask(1002, 2, Map.of("kind", "deal"));
    FileUtils.delete(first);
    dropZip("cards.zip", "2.0.0", "two");

    start();
    assertThat(ask(1003, 1, null).asText()).isEqualTo("one green ace");
    ask(1003, 2, null);
    server.awaitLog("Plugin cards 1.0.0 is unloaded");
    List<String> open = openJars();

    for (int minor = 1; minor <= 3; minor++) {
      assertThat(ask(7, 40, null).asText()).isEqualTo("Cards");
      dropZip("cards-" + minor + ".zip", "2." + minor + ".0", "two");
      reload();
    }
    eventually(() -> assertThat(ask(7, 9, "cards").path("generations").asInt()).isOne());
    assertThat(openJars()).hasSameSizeAs(open);
    assertThat(
            server.run("record", "verify", server.dataDir().resolve("records").toString()).status())
        .isZero();
  }
}
