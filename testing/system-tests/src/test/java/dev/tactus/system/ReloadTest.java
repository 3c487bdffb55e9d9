package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jars and scripts that change under one running node. */
class ReloadTest {
  private static ServerProcess server;
  private static Path scripts;
  private static Path workshop;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    scripts = Files.createDirectories(folder.resolve("scripts/framework")).getParent();
    workshop = Files.createDirectory(folder.resolve("workshop"));
    saveLoader("first");
    server =
        new ServerProcess(folder)
            .set("plugins.lua.script_dir", scripts)
            .set("limits.messages_per_second", 0)
            .set("limits.request_timeout", "3s");
    PluginJars.plugin("reloads").resource("Reloads.java").writeTo(server.dropIn());
    PluginJars.plugin("turnover").resource("Turnover.java").writeTo(server.dropIn());
    server.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void saveLoader(String build) throws IOException {
    Files.writeString(
        scripts.resolve("framework/loader.lua"),
        """
        local tactus = require "tactus"
        local count = 0
        tactus.register "counter"
        tactus.on("count", function() return count end)
        tactus.hand_over("count", function() return { count = count } end, function(old) count = old.count end)
        tactus.public_route(7, 20, function()
          count = count + 1
          return { build = "%s", count = count }
        end)
        """
            .formatted(build));
  }

  private static JsonNode ask(WireClient client, int type, int action, Object data)
      throws IOException {
    JsonNode reply = client.request(type, action, data);
    assertThat(reply.path("code").asInt()).as("%s", reply).isEqualTo(200);
    return reply.path("data");
  }

  private static void eventually(Callable<Boolean> condition) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .until(condition);
  }

  @Test
  void savedScriptsServeWithTheirStateAndBrokenOnesChangeNothing() throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      AtomicLong asked = new AtomicLong();
      saveLoader("second");
      eventually(
          () -> {
            JsonNode answer = ask(client, 7, 20, null);
            assertThat(answer.path("count").asLong()).isEqualTo(asked.incrementAndGet());
            return answer.path("build").asText().equals("second");
          });

      server.awaitLog("Plugin lua 0.1.0 is unloaded");
      assertThat(ask(client, 7, 10, "counter").asLong()).isEqualTo(asked.get());

      Files.writeString(scripts.resolve("framework/loader.lua"), "\nlocal = 1");
      assertThat(server.awaitLog("so the running build of lua goes on")).contains("loader.lua:2");
      assertThat(ask(client, 7, 20, null).path("count").asLong())
          .isEqualTo(asked.incrementAndGet());
      saveLoader("third");
      eventually(() -> ask(client, 7, 20, null).path("build").asText().equals("third"));
    }
  }

  private static Path library(String body) throws IOException {
    return PluginJars.plugin("library")
        .source("package lib; \npublic final class Words { " + body + " }")
        .writeTo(workshop);
  }

  private static void dropIn(Path jar) throws IOException {
    Files.copy(
        jar, server.dropIn().resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  void aDependantWaitsForItsLibraryReloadsWithItAndGoesWithIt() throws IOException {
    Path library = library("public static String word() { return \"one\"; }");
    dropIn(
        PluginJars.plugin("a-user")
            .manifest("Plugin-Dependencies", "library")
            .against(library)
            .source(
                """
        package user;
        import dev.tactus.api.service.*;
        @org.pf4j.Extension
        public final class User implements ServiceProvider {
          public java.util.List<ServiceType> services(dev.tactus.api.PluginContext plugin) {
            String word = lib.Words.word();
            return java.util.List.of(ServiceType.atBoot("user", context -> {
              context.publicRoute(7, 30, Void.class, request -> request.reply(word));
              return new Service() {};
            }));
          }
        }
        """)
            .writeTo(workshop));
    server.awaitLog("it needs the plugin library, which is missing");
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      dropIn(library);
      eventually(() -> client.request(7, 30).path("data").asText().equals("one"));

      dropIn(library("public static String word() { return \"two\"; }"));
      eventually(() -> ask(client, 7, 30, null).asText().equals("two"));

      dropIn(library(""));
      assertThat(server.awaitLog("so the running build of library goes on"))
          .contains("a-user.jar", "NoSuchMethodError");
      assertThat(ask(client, 7, 30, null).asText()).isEqualTo("two");

      Files.delete(server.dropIn().resolve("library.jar"));
      eventually(() -> client.request(7, 30).path("code").asInt() == 404);
    }
  }

  @Test
  void aHundredReloadsLeaveClassesThreadsAndDescriptorsFlat() throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      ask(client, 1001, 2, Map.of("method", "guest", "device", "the device of the reload test"));
      JsonNode before = heldAfter(client, 20);
      JsonNode after = heldAfter(client, 100);

      // A generation has about ten classes, and two descriptors would be 200.
      assertThat(after.path("classes").asInt() - before.path("classes").asInt())
          .as("%s, then %s", before, after)
          .isLessThan(100);
      assertThat(after.path("threads").asInt() - before.path("threads").asInt())
          .as("%s, then %s", before, after)
          .isLessThan(10);
      assertThat(after.path("descriptors").asInt() - before.path("descriptors").asInt())
          .as("%s, then %s", before, after)
          .isLessThan(10);
    }
  }

  private static JsonNode heldAfter(WireClient client, int reloads) throws IOException {
    for (int i = 0; i < reloads; i++) {
      ask(client, 1002, 2, Map.of("kind", "turn"));
      int racing = client.send(7, 5, Map.of());
      assertThat(ask(client, 7, 8, "turnover").at("/0/result").asText()).isEqualTo("RELOADED");
      assertThat(client.reply(racing).path("code").asInt()).isEqualTo(200);
      ask(client, 1003, 1, Map.of("count", i));
    }
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> assertThat(ask(client, 7, 9, "turnover").path("generations").asInt()).isOne());
    return ask(client, 7, 9, "turnover");
  }
}
