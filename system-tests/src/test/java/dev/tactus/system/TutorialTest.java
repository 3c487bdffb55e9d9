package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial's game, built from the page and played on a real node. */
class TutorialTest {
  @TempDir static Path folder;
  private static ServerProcess server;

  @BeforeAll
  static void followTheTutorial() throws IOException {
    server = Tutorial.follow(folder);
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Test
  void thePageAndTheModuleThatItImportsAreServed() throws IOException {
    Matcher imported = Pattern.compile("import \\{ Client } from \"(.+)\"").matcher(get("/pop/"));

    assertThat(imported.find()).isTrue();
    assertThat(get(imported.group(1))).contains("export { Client }");
  }

  @Test
  void theFirstToFiveDotsWins() throws IOException {
    try (WireClient ann = WireClient.webSocket(server.webPort());
        WireClient bob = WireClient.webSocket(server.webPort())) {
      String winner = enter(ann, "ann");
      String loser = enter(bob, "bob");
      JsonNode board = bob.push(1002, 100).path("state");
      assertThat(board.path("scores").fieldNames())
          .toIterable()
          .containsExactlyInAnyOrder(winner, loser);

      for (int dot = board.path("dot").asInt(), points = 0; points < 5; dot++, points++) {
        assertThat(click(bob, dot - 1).path("reason").asText()).isEqualTo("too_late");
        assertThat(click(ann, dot).path("code").asInt()).isEqualTo(200);
      }
      assertThat(bob.push(1002, 102).at("/outcome/winner").asText()).isEqualTo(winner);
    }
  }

  private static String enter(WireClient client, String name) throws IOException {
    JsonNode login = client.request(1001, 2, Map.of("method", "guest", "device", name.repeat(8)));
    JsonNode joined = client.request(1002, 1, Map.of("kind", "pop"));
    assertThat(joined.path("code").asInt()).as("%s", joined).isEqualTo(200);
    return login.at("/data/player").asText();
  }

  private static JsonNode click(WireClient client, int dot) throws IOException {
    return client.request(1003, 1, Map.of("dot", dot));
  }

  private static String get(String path) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + server.webPort() + path);
    try (InputStream body = address.toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
