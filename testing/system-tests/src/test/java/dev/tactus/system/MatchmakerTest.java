package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.Client;
import dev.tactus.client.Room;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The matchmaker and the card game as separate jars on a real node. */
class MatchmakerTest {
  @TempDir Path folder;

  @Test
  void twoPlayersAreMatchedAndTheWinnersRewardOutlivesAKill() throws IOException {
    try (ServerProcess server = new ServerProcess(folder)) {
      server.set("plugins.matchmaker.interval", "50ms").start();
      try (WireClient ann = queue(server, "ann", 0);
          WireClient bob = queue(server, "bob", 0)) {
        JsonNode room = ann.push(1004, 100).path("room");
        assertThat(bob.push(1004, 100).path("room")).isEqualTo(room);
        ann.request(1002, 3, Map.of("room", room));
        bob.request(1002, 3, Map.of("room", room));
        assertThat(bob.push(1002, 100).at("/state/hand")).hasSize(5);
        ann.request(1002, 4, Map.of("room", room));
        assertThat(bob.push(1002, 102).path("reason").asText()).isEqualTo("finished");
      }
      server.kill();
      queue(server.start(), "bob", 25).close();
      matchTwoJavaClients("tcp://127.0.0.1:" + server.tcpPort());
    }
  }

  private static void matchTwoJavaClients(String address) {
    try (Client cat = new Client(address);
        Client dan = new Client(address)) {
      CompletableFuture<Room> cats = cat.login().thenCompose(player -> cat.findMatch("cards"));
      CompletableFuture<Room> dans = dan.login().thenCompose(player -> dan.findMatch("cards"));
      assertThat(cats.thenCombine(dans, (one, other) -> one.id().equals(other.id())))
          .succeedsWithin(TactusCommand.PATIENCE)
          .isEqualTo(true);
    }
  }

  private static WireClient queue(ServerProcess server, String name, int expectedRating)
      throws IOException {
    WireClient client = WireClient.webSocket(server.webPort());
    client.request(1001, 2, Map.of("method", "guest", "device", name.repeat(8)));
    JsonNode queued = client.request(1004, 1, Map.of("kind", "cards", "rating", 9000));
    assertThat(queued.at("/data/rating").asInt(-1)).as("%s", queued).isEqualTo(expectedRating);
    return client;
  }
}
