package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.core.cli.Sdk;
import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.system.TactusCommand.Result;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The package, unpacked read-only in a path with spaces, and run by its launcher. */
class PackageTest {
  @TempDir private static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    String name = "tactus-" + ApiVersion.CURRENT;
    Path archive = TactusCommand.HOME.resolve("dist/target/" + name + ".tar.gz");
    assertThat(archive).as("This test needs the package: run ./mvnw verify").exists();
    Path parent = Files.createDirectory(folder.resolve("my game servers"));
    home = parent.resolve(name);
    execute("tar", "-xzf", archive.toString(), "-C", parent.toString());
    execute("chmod", "-R", "a-w", home.toString());
    assertThat(parent.toFile().list()).containsExactly(name);
    assertThat(launch("--version").finish())
        .isEqualTo(new Result(0, "Tactus " + ApiVersion.CURRENT + "\n", ""));
  }

  @AfterAll
  static void allowDeleting() throws IOException {
    execute("chmod", "-R", "u+w", folder.toString());
  }

  private static void execute(String... command) throws IOException {
    assertThat(new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue())
        .isZero();
  }

  private static TactusCommand launch(String... arguments) throws IOException {
    Map<String, String> environment =
        Map.of(
            "JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return new TactusCommand(
        List.of(home.resolve("tactus").toString()), folder, environment, List.of(arguments));
  }

  /** Root can write despite the modes, so the test also looks for changes. */
  private static Map<Path, FileTime> changeTimes() throws IOException {
    Map<Path, FileTime> times = new HashMap<>();
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.toList()) {
        times.put(file, Files.getLastModifiedTime(file));
      }
    }
    return times;
  }

  @Test
  void runsTheArenaWithItsDataAndLogElsewhere() throws IOException {
    Map<Path, FileTime> before = changeTimes();
    Path log = folder.resolve("logs/node.log");
    try (TactusCommand node =
        launch(
            "run",
            "--set=data_dir=" + folder.resolve("data"),
            "--set=listeners.tcp.port=0",
            "--set=listeners.web.port=0",
            "--set=plugins.console.port=0",
            "--set=log.format=json",
            "--set=log.file=" + log)) {
      await()
          .atMost(TactusCommand.PATIENCE)
          .until(() -> !node.isAlive() || node.out().contains("Tactus ready"));
      Matcher page = Pattern.compile("http://\\S+/example-arena/").matcher(node.out());
      assertThat(page.find()).as("the arena in%n%s%s", node.out(), node.err()).isTrue();
      URI arena = URI.create(page.group());
      assertThat(arena.toURL().openStream()).asString(UTF_8).contains("<canvas");
      assertThat(arena.resolve("/client-js/tactus.js").toURL().openStream()).isNotEmpty();
      try (WireClient player = WireClient.webSocket(arena.getPort())) {
        player.request(1001, 2, Map.of("method", "guest", "device", "a device for the package"));
        assertThat(player.request(1002, 1, Map.of("kind", "arena")).path("code").asInt())
            .isEqualTo(200);
        await().pollInSameThread().until(() -> player.push().toString().contains("gems"));
      }
      node.terminate();
      Result stopped = node.finish();
      assertThat(stopped.status()).isZero();
      assertThat(stopped.err()).isEmpty();
    }

    List<String> messages = new ArrayList<>();
    for (String line : Files.readAllLines(log)) {
      messages.add(new ObjectMapper().readTree(line).path("message").asText());
    }
    assertThat(messages).endsWith("Stopped");
    assertThat(changeTimes()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "JAVA_OPTS, -Dany=thing, -XX:InitialHeapSize=50331648",
    "JAVA_OPTS, -Xmx32m, -XX:MaxHeapSize=33554432",
    "JAVA_OPTS, -Xmn64m, -XX:NewSize=67108864",
    "JAVA_OPTS, -XX:+UseParallelGC, -XX:+UseParallelGC",
    "JAVA_OPTS, -XX:MinHeapSize=64m, -XX:MinHeapSize=67108864",
    "JDK_JAVA_OPTIONS, -Xms64m, -XX:InitialHeapSize=67108864",
    "JAVA_TOOL_OPTIONS, -Xms64m, -XX:InitialHeapSize=67108864"
  })
  void aNodeStartsOnASmallHeapUnlessTheOperatorChoosesAnother(
      String variable, String flag, String inEffect) throws IOException {
    Map<String, String> environment = new HashMap<>();
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-XX:+PrintCommandLineFlags --dry-run");
    environment.merge(variable, flag, (others, own) -> others + " " + own);

    Result java =
        new TactusCommand(
                List.of(home.resolve("tactus").toString()), folder, environment, List.of("run"))
            .finish();

    assertThat(java.status()).as(java.out() + java.err()).isZero();
    assertThat(java.out()).contains(inEffect).doesNotContain("[warning]");
  }

  @Test
  void hasEveryShippedPluginAndNoOther() throws IOException {
    List<String> expected = new ArrayList<>(List.of("README.md", "client-js.jar"));
    for (String parent : List.of("plugins", "examples")) {
      for (File module : TactusCommand.HOME.resolve(parent).toFile().listFiles()) {
        if (new File(module, "pom.xml").exists()) {
          expected.add((parent.equals("examples") ? "example-" : "") + module.getName() + ".jar");
        }
      }
    }

    assertThat(home.resolve("plugins-dist").toFile().list())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void hasWhatAnAuthorNeedsAsACheckoutDoes() throws IOException {
    for (Sdk sdk : List.of(new Sdk(home), new Sdk(TactusCommand.HOME))) {
      assertThat(sdk.apiSources()).isNotEmptyFile();
      assertThat(sdk.testKitSources()).isNotEmptyFile();
      assertThat(sdk.testKit()).allMatch(Files::isRegularFile);
    }
  }

  @Test
  void namesTheLicenceOfEveryLibrary() throws IOException {
    String listed = Files.readString(home.resolve("licenses/THIRD-PARTY.txt"));

    assertThat(home.resolve("LICENSE")).isNotEmptyFile();
    assertThat(listed).contains(":sqlite-jdbc:", ":lua54:", ":jedis:", ":bcrypt:");
    assertThat(home.resolve("core/lib").toFile().list())
        .filteredOn(jar -> !jar.endsWith(ApiVersion.CURRENT + ".jar"))
        .isNotEmpty()
        .allSatisfy(jar -> assertThat(listed).contains(jar.replaceFirst("-\\d.*", ":")));
  }

  @Test
  void hasTheTextOfEveryLicenceThatItNames() throws IOException {
    Path licenses = home.resolve("licenses");
    Pattern library = Pattern.compile("(?m)^ +((?:\\(.+?\\) )+).*\\([\\w.]+:([^:]+):(\\S+) - ");
    List<MatchResult> libraries =
        library.matcher(Files.readString(licenses.resolve("THIRD-PARTY.txt"))).results().toList();

    assertThat(libraries).hasSizeGreaterThan(40);
    for (MatchResult one : libraries) {
      // Protobuf's two jars have one licence.
      Path own = licenses.resolve(one.group(2).replace("-util", "") + "-" + one.group(3) + "-jar");
      if (!Files.isDirectory(own) && !one.group(1).equals("(Public Domain) ")) {
        assertThat(one.group(1))
            .as("the licences of %s, whose jar carries no text", one.group(2))
            .matches("(\\((.*Apache.*2\\.0|EPL-2\\.0|LGPL-2\\.1-only|MIT)\\) )+");
      }
    }
    Map.of(
            "Apache-2.0.txt", "Version 2.0, January 2004",
            "EPL-2.0.txt", "Eclipse Public License - v 2.0",
            "LGPL-2.1.txt", "Version 2.1, February 1999",
            "MIT.txt", "<copyright holders>")
        .forEach(
            (name, words) ->
                assertThat(licenses.resolve("texts/" + name)).content(UTF_8).contains(words));
  }

  @Test
  void everyCommandHasHelp() throws IOException {
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z][a-z-]+) +[A-Z]")
            .matcher(launch("--help").finish().out())
            .results()
            .map(line -> line.group(1))
            .toList();
    assertThat(commands).contains("run", "record", "skynet");

    Map<String, TactusCommand> asked = new HashMap<>();
    for (String command : commands) {
      asked.put(command, launch(command, "--help"));
    }
    asked.forEach(
        (command, process) -> {
          Result help = process.finish();
          assertThat(help.status()).as(command).isZero();
          assertThat(help.out()).contains("Usage: tactus " + command);
        });
  }
}
