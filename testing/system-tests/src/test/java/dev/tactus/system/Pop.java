package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The game that {@code new-plugin} makes, as a client of the node on {@code port} sees it. */
record Pop(int port, String kind) {
  /** How many dots won a match, and what a miss was told. */
  record Match(int points, String refusal) {}

  /** Has one player hit every dot of a new match, and another miss them. */
  Match play() throws IOException {
    try (WireClient ann = WireClient.webSocket(port);
        WireClient bob = WireClient.webSocket(port)) {
      String winner = enter(ann, "ann");
      String loser = enter(bob, "bob");
      assertThat(bob.push(1002, 100).at("/state/scores").fieldNames())
          .toIterable()
          .containsExactlyInAnyOrder(winner, loser);
      JsonNode miss = click(bob, 0);
      assertThat(miss.path("reason").asText()).isEqualTo("too_late");
      int points = 0;
      while (points < 20 && click(ann, points + 1).path("code").asInt() == 200) {
        points++;
      }
      assertThat(bob.push(1002, 102).at("/outcome/winner").asText()).isEqualTo(winner);
      return new Match(points, miss.path("msg").asText());
    }
  }

  /** The page must join this game, with a module that the node serves too. */
  void checkPage(String path) throws IOException {
    String page = get(path);
    Matcher imported = Pattern.compile("import \\{ Client } from \"(.+)\"").matcher(page);
    assertThat(page).contains("joinOrCreate(\"" + kind + "\")");
    assertThat(imported.find()).isTrue();
    assertThat(get(imported.group(1))).contains("export { Client }");
  }

  private String enter(WireClient client, String name) throws IOException {
    JsonNode login = client.request(1001, 2, Map.of("method", "guest", "device", name.repeat(8)));
    JsonNode joined = client.request(1002, 1, Map.of("kind", kind));
    assertThat(joined.path("code").asInt()).as("%s", joined).isEqualTo(200);
    return login.at("/data/player").asText();
  }

  private static JsonNode click(WireClient client, int dot) throws IOException {
    return client.request(1003, 1, Map.of("dot", dot));
  }

  private String get(String path) throws IOException {
    try (InputStream body = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
