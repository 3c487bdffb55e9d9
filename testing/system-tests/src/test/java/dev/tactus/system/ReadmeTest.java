package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import dev.tactus.testkit.TestRoom;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's game, compiled and played as it stands there. */
class ReadmeTest {
  @Test
  void theWholeGameFitsInThirtyLinesAndSurvivesACrash(@TempDir Path folder) throws Exception {
    String source =
        Files.readString(TactusCommand.HOME.resolve("README.md")).split("```java\n|```", -1)[1];
    assertThat(source.lines()).hasSizeLessThanOrEqualTo(30);
    URL[] jar = {PluginJars.plugin("nim").source(source).writeTo(folder).toUri().toURL()};

    try (URLClassLoader classes = new URLClassLoader(jar, getClass().getClassLoader());
        TestNode node =
            TestNode.builder().plugin("nim", classes.loadClass("Nim")).verifyMatches().start()) {
      TestRoom ann = node.login("ann").joinOrCreate("nim");
      TestRoom bob = node.login("bob").joinOrCreate("nim");
      assertThat(bob.request(1, 1).reason()).isEqualTo("not_your_turn");
      assertThat(ann.request(1, 4).reason()).isEqualTo("bad_count");
      for (int round = 0; round < 3; round++) {
        ann.request(1, 3);
        bob.request(1, 3);
      }

      node.crash();

      TestClient back = node.login("ann");
      TestRoom again = back.room(ann.id());
      assertThat(again.state(JsonNode.class).path("stones").asInt()).isEqualTo(3);
      again.request(1, 3);
      assertThat(again.outcome(JsonNode.class).path("winner").asText())
          .isEqualTo(back.player().id());
    }
  }
}
