package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.system.TactusCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node doesn't run without a plugin that holds its players' data or keeps some of them out. */
class EssentialPluginsTest {
  private static final String FILTER =
      """
      @org.pf4j.Extension(plugins = "rules")
      public class Filter implements dev.tactus.api.RequestFilter {
        public dev.tactus.api.Verdict check(Incoming request) { return dev.tactus.api.Verdict.ALLOW; }
      }
      """;

  @TempDir Path folder;
  private ServerProcess server;

  @BeforeEach
  void prepare() throws IOException {
    server = new ServerProcess(folder);
    server.pluginsDirs(server.dropIn());
    install("auth", "codec-json", "store-sqlite");
  }

  @AfterEach
  void kill() {
    server.close();
  }

  private void install(String... ids) throws IOException {
    for (String id : ids) {
      Files.copy(TactusCommand.HOME.resolve("plugins-dist/" + id + ".jar"), jar(id));
    }
  }

  private Path jar(String id) {
    return server.dropIn().resolve(id + ".jar");
  }

  private static void truncate(Path jar) throws IOException {
    byte[] whole = Files.readAllBytes(jar);
    Files.write(jar, Arrays.copyOf(whole, whole.length / 2));
  }

  /** What the command says last, which must be a refusal. */
  private String refusalOf(String command) throws IOException {
    Result result = server.run(command);
    assertThat(result.status()).as(result.err()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    return result.err().substring(result.err().indexOf("tactus: "));
  }

  private static String login(int port, String client) throws IOException {
    try (WireClient player = WireClient.pack(port)) {
      JsonNode reply =
          player.request(
              1001, 2, Map.of("method", "guest", "device", "a device for tests", "client", client));
      return (reply.path("code") + " " + reply.path("reason").asText()).strip();
    }
  }

  @Test
  void aNodeDoesNotFallBackOnSqliteWhenRedisIsEnabledAndItsJarIsBroken() throws IOException {
    install("redis");
    truncate(jar("redis"));
    server.set("plugins.redis.enabled", true);

    assertThat(refusalOf("run"))
        .contains("without the plugin redis", "the conf enables it", jar("redis").toString())
        .contains("set plugins.redis.enabled to false")
        .isEqualTo(refusalOf("check"));
    assertThat(server.dataDir().resolve("plugins/store-sqlite/store.db")).doesNotExist();
  }

  @Test
  void whatAPluginBroughtIsKnownWhenItsJarNoLongerSays() throws IOException {
    install("recorder");
    PluginJars.plugin("bans").resource("Bans.java").writeTo(server.dropIn());
    Path library = PluginJars.plugin("library").writeTo(server.dropIn());
    Path rules = PluginJars.plugin("rules").writeTo(server.dropIn());
    PluginJars.plugin("filter")
        .manifest("Plugin-Dependencies", "library, rules?")
        .source(FILTER)
        .writeTo(server.dropIn());
    server.start().kill();
    truncate(jar("bans"));
    truncate(jar("recorder"));
    truncate(library);
    truncate(rules);
    Files.delete(jar("store-sqlite"));

    String refusal = refusalOf("run");
    assertThat(refusal.lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("plugin bans", "a login gate"),
            line -> assertThat(line).contains("plugin filter", "a filter", "library"),
            line -> assertThat(line).contains("plugin recorder", "a journal"),
            line -> assertThat(line).contains("plugin rules", "a filter"),
            line -> assertThat(line).contains("plugin store-sqlite", "a store"));
    assertThat(refusalOf("check")).isEqualTo(refusal);

    for (String id : List.of("bans", "filter", "recorder", "rules", "store-sqlite")) {
      server.set("plugins." + id + ".enabled", false);
    }
    assertThat(server.start().log()).contains("library.jar is left out");
  }

  @Test
  void aGatesPluginThatThrowsStopsTheBoot() throws IOException {
    PluginJars.plugin("bans").resource("Bans.java").writeTo(server.dropIn());
    server.start().kill();

    for (String part : List.of("extension", "service", "gate")) {
      server.env("BANS_FAIL", part);
      assertThat(refusalOf("run")).contains("a login gate", "the " + part + " is broken");
    }

    Path note = server.dataDir().resolve("essential/bans");
    Files.delete(note);
    assertThat(login(server.start().tcpPort(), "cheat")).isEqualTo("200");
  }

  @Test
  void aGateThatAScriptAddsLateIsRememberedAndABrokenScriptStopsTheBoot() throws IOException {
    install("lua");
    Path loader = Files.createDirectories(folder.resolve("lua/framework")).resolve("loader.lua");
    Path note = server.dataDir().resolve("essential/lua");
    Files.writeString(
        loader, "local t = require 'tactus' t.public_route(8, 1, function() t.gate(print) end)");
    server.set("plugins.lua.script_dir", folder.resolve("lua"));
    server.set("plugins.lua.exit_on_boot_error", false).start();
    assertThat(note).doesNotExist();
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      client.request(8, 1);
    }
    await().atMost(TactusCommand.PATIENCE).until(() -> Files.exists(note));
    Files.writeString(loader, "require('tactus').gate(print)");
    await().atMost(TactusCommand.PATIENCE).until(() -> Files.readString(note).contains("gates=1"));
    server.kill();

    Files.writeString(loader, "error 'no list'");
    assertThat(refusalOf("run")).contains("lacks a login gate", "no list", "delete " + note);
    server.set("plugins.lua.script_dir", folder.resolve("unmounted"));
    assertThat(refusalOf("check")).contains("there are no scripts in");
  }

  @Test
  void aRunningGateStopsOnlyOnPurpose() throws IOException {
    install("console");
    PluginJars.plugin("library").writeTo(server.dropIn());
    PluginJars.plugin("bans")
        .manifest("Plugin-Dependencies", "library")
        .resource("Bans.java")
        .writeTo(server.dropIn());
    server.set("plugins.console.port", 0).set("watch_plugins", false).start();
    server.awaitLog("The console is at");

    assertThat(server.run("admin", "disable", "library").out()).contains("would stop bans");
    assertThat(server.dataDir().resolve("switches/library")).doesNotExist();
    Path next = Files.move(jar("bans"), jar("bans-2"));
    truncate(next);
    assertThat(server.run("admin", "reload").out()).contains("bans-2.jar can't be read");
    assertThat(login(server.tcpPort(), "cheat")).isEqualTo("403 banned");

    Files.delete(next);
    assertThat(server.run("admin", "reload").out()).contains("Plugin bans stops");
    assertThat(login(server.start().tcpPort(), "cheat")).isEqualTo("200");
  }

  @Test
  void aFailedGateKeepsPlayersOutAtAnotherNodeUntilItsPluginIsReloaded() throws IOException {
    try (ClusterProcesses cluster =
        new ClusterProcesses(folder.resolve("cluster"), RedisProcess.Mode.STANDALONE)) {
      ServerProcess gate = cluster.node(1, "mgr", "gate", "login");
      ServerProcess game = cluster.node(2, "game");
      PluginJars.plugin("bans").resource("Bans.java").writeTo(cluster.dropIn());
      ClusterProcesses.start(gate, game);
      awaitLogin(gate, "403 banned");

      Path note = gate.dataDir().resolve("essential/bans");
      await("a note at the node that doesn't run the gate")
          .atMost(TactusCommand.PATIENCE)
          .until(() -> Files.exists(note));

      try (WireClient operator = WireClient.pack(gate.tcpPort())) {
        assertThat(operator.request(8, 2).path("code").asInt()).isEqualTo(200);
      }
      assertThat(login(gate.tcpPort(), "cheat")).isEqualTo("503 gone");

      game.awaitLog("The console is at");
      assertThat(game.run("admin", "reload", "bans", "--node", "2").status()).isZero();
      awaitLogin(gate, "403 banned");
    }
  }

  private static void awaitLogin(ServerProcess gate, String outcome) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> login(gate.tcpPort(), "cheat"), outcome::equals);
  }
}
