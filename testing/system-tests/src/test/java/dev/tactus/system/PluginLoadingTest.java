package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.system.TactusCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One node, with a folder of good jars and every kind of bad one. */
class PluginLoadingTest {
  @TempDir static Path folder;
  private static ServerProcess server;

  @BeforeAll
  static void start() throws IOException {
    server = new ServerProcess(folder);
    installGoodJars(server.dropIn());
    installBadJars(server.dropIn());
    server.set("plugins.inspector.round_time", "2m").set("plugins.off.enabled", false).start();
  }

  @AfterAll
  static void kill() {
    server.close();
  }

  private static void installGoodJars(Path jars) throws IOException {
    Path library =
        PluginJars.plugin("library")
            .manifest("Plugin-Version", "1.4.0")
            .source("public class Shared { public static String word() { return \"shared\"; } }")
            .writeTo(jars);
    PluginJars.plugin("inspector")
        .manifest("Plugin-Requires", ">=0.1.0")
        .manifest("Plugin-Dependencies", "library@>=1.2.0 & <2.0.0, absent?")
        .against(library)
        .resource("Inspector.java")
        .file("defaults.yaml", "greeting: hello\nround_time: 1s\n")
        .writeTo(jars);
    PluginJars.plugin("hello").resource("Hello.java").writeTo(jars);
    PluginJars.plugin("off").writeTo(jars);
    String marked =
        """
        @org.pf4j.Extension(%2$s)
        public class %1$s implements org.pf4j.ExtensionPoint {
          %1$s(dev.tactus.api.PluginContext plugin) { plugin.log().info("made %1$s"); }
        }
        """;
    PluginJars.plugin("marked")
        .manifest("Plugin-Dependencies", "library?, absent?")
        .source(marked.formatted("Also", "ordinal = 2, plugins = \"library\""))
        .source(marked.formatted("Before", "ordinal = 1"))
        .source(marked.formatted("Absent", "plugins = \"absent\""))
        .writeTo(jars);
  }

  private static void installBadJars(Path jars) throws IOException {
    byte[] whole = Files.readAllBytes(jars.resolve("hello.jar"));
    Files.write(jars.resolve("half.jar"), Arrays.copyOf(whole, whole.length / 2));
    Files.copy(PluginJars.plugin("twin").writeTo(jars), jars.resolve("twin2.jar"));
    Files.writeString(jars.resolve("._hello.jar"), "what macOS leaves beside a copied file");
    PluginJars.plugin("nameless").manifest("Plugin-Id", "").writeTo(jars);
    PluginJars.plugin("climber").manifest("Plugin-Id", "../up").writeTo(jars);
    PluginJars.plugin("future").manifest("Plugin-Requires", ">=99.0.0").writeTo(jars);
    PluginJars.plugin("vague").manifest("Plugin-Requires", "newest").writeTo(jars);
    PluginJars.plugin("typo").manifest("Plugin-Class", "no.Such").writeTo(jars);
    PluginJars.plugin("hollow").file("META-INF/extensions.idx", "no.Such").writeTo(jars);
    PluginJars.plugin("sloppy").file("defaults.yaml", "a: 1\na: 2").writeTo(jars);
    PluginJars.plugin("rival").resource("Hello.java").writeTo(jars);
    PluginJars.plugin("thrower")
        .manifest("Plugin-Class", "Thrower")
        .source(
            """
            public class Thrower extends org.pf4j.Plugin {
              @Override public void start() { throw new IllegalStateException("no licence"); }
            }
            """)
        .writeTo(jars);
    Map<String, String> needs =
        Map.of(
            "lonely", "absent",
            "picky", "library@>=2.0.0",
            "needy", "off",
            "follower", "thrower",
            "hen", "egg",
            "egg", "hen");
    for (Map.Entry<String, String> need : needs.entrySet()) {
      PluginJars.plugin(need.getKey())
          .manifest("Plugin-Dependencies", need.getValue())
          .writeTo(jars);
    }
  }

  private static Result call(String... route) throws IOException {
    return server.run(
        Stream.concat(Stream.of("call", "--port", "" + server.tcpPort()), Stream.of(route))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          half     | not a whole jar
          twin     | twin2.jar (1.0.0) are the same plugin
          nameless | Plugin-Id
          climber  | Plugin-Id may have only
          future   | Plugin-Requires is >=99.0.0
          vague    | newest
          typo     | no.Such
          hollow   | no.Such
          sloppy   | defaults.yaml, line 2
          rival    | hello/hello
          thrower  | no licence
          lonely   | absent, which is missing
          picky    | library >=2.0.0, and that plugin is 1.4.0
          needy    | off, which is disabled
          follower | thrower, which failed
          hen      | a cycle
          egg      | hen, which failed
          """)
  void aBadJarIsNamedWithItsCauseAndLeftOut(String name, String cause) {
    assertThat(server.awaitLog(name + ".jar is left out")).contains("ERROR", cause);
    assertThat(server.banner()).doesNotContain(" " + name + " ");
  }

  @Test
  void onlyAPluginsOwnBugHasAStackTrace() {
    assertThat(server.log().lines().filter(line -> line.matches("  \\S.*")))
        .containsExactly("  java.lang.IllegalStateException: no licence");
    assertThat(server.log()).doesNotContain("._hello.jar");
  }

  @Test
  void theRestStartAfterWhatTheyDependOn() {
    assertThat(server.banner())
        .containsSubsequence("hello 1.0.0", "library 1.4.0", "inspector 1.0.0", "off (disabled)");
  }

  @Test
  void anExtensionsOrdinalAndItsPluginsAreHeeded() {
    server.awaitLog("made Also");
    assertThat(server.log())
        .containsSubsequence("made Before", "made Also")
        .doesNotContain("made Absent");
  }

  @Test
  void checkFindsTheBadJarsBesideARunningNode() throws IOException {
    Result check = server.run("check");

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.err()).contains("half.jar", "typo.jar", "picky.jar");
  }

  @Test
  void aPluginHasItsSettingsAndItsFolderAndSeesOnlyWhatItMay() throws IOException {
    Result result = call("9", "1");

    JsonNode report = new ObjectMapper().readTree(result.out()).path("data");
    assertThat(result.status()).isZero();
    assertThat(report.path("settings").asText()).isEqualTo("hello PT2M shared");
    assertThat(Path.of(report.path("folder").asText()))
        .isDirectory()
        .isEqualTo(server.dataDir().resolve("plugins/inspector"));
    assertThat(report.path("visible"))
        .map(JsonNode::asText)
        .containsExactly(
            "Shared", "com.fasterxml.jackson.databind.ObjectMapper", "java.sql.Driver");
  }

  @Test
  void aClientsTextStaysInsideItsLogLine() throws IOException {
    call("9", "2", "{\"text\": \"hi\\n2030-01-01 ERROR forged\"}");

    assertThat(server.awaitLog("forged"))
        .contains("inspector/inspector")
        .endsWith("inspector: said hi\\n2030-01-01 ERROR forged");
  }

  @Test
  void callSpeaksWebSocketAndAFailureIsStatus1() throws IOException {
    Result result =
        server.run(
            "call",
            "--set",
            "listeners.web.port=" + server.webPort(),
            "--port",
            "" + server.webPort(),
            "9",
            "99");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("\"code\":404", "no_route");
  }
}
