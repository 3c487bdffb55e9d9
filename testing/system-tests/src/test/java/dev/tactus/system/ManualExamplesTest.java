package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.matchmaker.MatchmakerPlugin;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugins that open the pages of docs/games, compiled and run as they stand there. */
class ManualExamplesTest {
  @TempDir private Path folder;

  @Test
  void rooms() throws Exception {
    run(
        "rooms.md",
        "Tallies",
        node -> {
          TestRoom room = node.login("ann").joinOrCreate("tally");
          room.request(1, Map.of("amount", 5));
          assertThat(room.state(JsonNode.class)).hasToString("{\"total\":5}");
        });
  }

  @Test
  void state() throws Exception {
    run(
        "state.md",
        "Seas",
        node -> {
          TestRoom room = node.login("ann").joinOrCreate("sea");
          int atFirst = room.state(JsonNode.class).path("ships").size();
          node.advance(Duration.ofSeconds(1));
          JsonNode view = room.state(JsonNode.class);
          assertThat(view.path("ships").size()).isBetween(40, 150).isGreaterThan(atFirst);
          assertThat(view.at("/own/x").asText()).matches("20[67]\\d\\.\\d\\d?");
        });
  }

  @Test
  void determinism() throws Exception {
    run(
        "determinism.md",
        "Dice",
        node -> {
          JsonNode roll = node.login("ann").joinOrCreate("dice").request(1, null, JsonNode.class);
          assertThat(roll.path("pips").asInt()).isBetween(1, 6);
        });
  }

  @Test
  void plugins() throws Exception {
    run(
        "plugins.md",
        "Greetings",
        node ->
            assertThat(node.connect().request(7, 1, Map.of("name", "Ann"), String.class))
                .isEqualTo("Hello, Ann"));
  }

  @Test
  void keyedServices() throws Exception {
    run(
        "plugins.md",
        "Guilds",
        node -> {
          TestClient ann = node.login("ann");
          ann.request(7, 2, Map.of("guild", "owls", "text", "Hi"));
          ann.request(7, 2, Map.of("guild", "cats", "text", "Miaow"));
          assertThat(
                  node.login("bob")
                      .request(7, 2, Map.of("guild", "owls", "text", "Ho"), String[].class))
              .containsExactly("Welcome to owls", "Hi", "Ho");
        });
  }

  @Test
  void matchmaker() throws Exception {
    run(
        "matchmaker.md",
        "Duels",
        node -> {
          List<TestClient> both = List.of(node.login("ann"), node.login("bob"));
          both.forEach(client -> client.request(1004, 1, Map.of("kind", "duel")));
          node.advance(Duration.ofSeconds(1));
          assertThat(
                  both.stream()
                      .map(
                          client ->
                              client.pushes(1004, 100, JsonNode.class).get(0).path("room").asText())
                      .distinct())
              .singleElement()
              .asString()
              .isNotEmpty();
        });
  }

  @Test
  void store() throws Exception {
    run(
        "store.md",
        "Shops",
        node -> {
          node.login("ann").request(8, 1, null);
          node.restart();
          TestClient ann = node.login("ann");
          assertThat(ann.request(8, 2, null, JsonNode.class)).hasToString("{\"coins\":20}");
          assertThat(ann.request(8, 2, null).reason()).isEqualTo("too_poor");
        });
  }

  @Test
  void worlds() throws Exception {
    run(
        "worlds.md",
        "RealmPlugin",
        node -> {
          TestClient ann = node.login("ann");
          assertThat(ann.request(9, 1, Map.of("zone", "moon")).reason()).isEqualTo("no_zone");
          String town = ann.request(9, 1, Map.of("zone", "town"), String.class);
          assertThat(ann.join(town).state(JsonNode.class)).hasToString("{\"ground\":[\"sword\"]}");
          node.advance(Duration.ofSeconds(6));
          node.crash();
          assertThat(node.login("bob").request(9, 1, Map.of("zone", "town"), String.class))
              .isEqualTo(town);
        });
  }

  @Test
  void prediction() throws Exception {
    run(
        "prediction.md",
        "Tag",
        node -> {
          TestRoom ann = node.login("ann").joinOrCreate("tag");
          TestRoom bob = node.login("bob").joinOrCreate("tag");
          node.advance(Duration.ofSeconds(1));
          IntStream.range(0, 3).forEach(each -> ann.input(Map.of("x", 99)));
          node.advance(Duration.ofMillis(150));
          bob.input(Map.of("shot", Map.of("x", 200, "y", 150)), (double) bob.tick() - 3);
          bob.input(Map.of("shot", Map.of("x", 200, "y", 150)));
          node.advance(Duration.ofSeconds(1));

          JsonNode view = bob.state(JsonNode.class);
          assertThat(view.findValues("x")).map(JsonNode::asInt).containsOnly(200, 224);
          assertThat(view.path("hits")).map(JsonNode::asInt).containsExactly(1);
        });
  }

  /** The page's block of Java that declares {@code extension}. */
  static String sourceOf(String page, String extension) throws IOException {
    String text = Files.readString(TactusCommand.HOME.resolve("docs/games").resolve(page));
    return Stream.of(text.split("```java\n|```", -1))
        .filter(block -> block.contains("class " + extension + " "))
        .findFirst()
        .orElseThrow();
  }

  /** Starts a node with that block as a plugin. */
  private void run(String page, String extension, Consumer<TestNode> check) throws Exception {
    String source = sourceOf(page, extension);
    URL[] jar = {PluginJars.plugin("example").source(source).writeTo(folder).toUri().toURL()};

    try (URLClassLoader classes = new URLClassLoader(jar, getClass().getClassLoader());
        TestNode node =
            TestNode.builder()
                .plugin("matchmaker", MatchmakerPlugin.class)
                .plugin("example", classes.loadClass(extension))
                .verifyMatches()
                .start()) {
      check.accept(node);
    }
  }
}
