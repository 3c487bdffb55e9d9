package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.journal.Closing;
import dev.tactus.example.arena.ArenaPlugin;
import dev.tactus.example.cards.CardsPlugin;
import dev.tactus.matchmaker.MatchmakerPlugin;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One of two nodes that have the same seed, and so the same players and the same luck. */
final class Twin implements AutoCloseable {
  /** A player's message. Sent again, it has the same key. */
  record Move(int player, int action, Map<String, ?> data, String key) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Above those of the clients' own requests. */
  private static final int FIRST_INDEX = 1_000_000;

  private final List<Move> sent = new ArrayList<>();
  final TestNode node;
  final List<TestClient> players;
  String room;

  Twin(long seed, int playerCount) {
    node =
        TestNode.builder()
            .plugin("matchmaker", MatchmakerPlugin.class)
            .plugin("example-cards", CardsPlugin.class)
            .plugin("example-arena", ArenaPlugin.class)
            .seed(seed)
            .verifyMatches()
            .start();
    players = IntStream.range(0, playerCount).mapToObj(i -> node.login("player " + i)).toList();
  }

  void send(Move move) {
    ObjectNode envelope =
        JSON.createObjectNode().put("type", 1003).put("index", FIRST_INDEX + sent.size());
    sent.add(move);
    envelope
        .put("action", move.action())
        .put("key", move.key())
        .set("data", JSON.valueToTree(move.data()));
    players.get(move.player()).sendRaw(envelope.toString());
  }

  /** Two nodes that both refused every move would agree, and show nothing. */
  void requireMovesAccepted() {
    for (int i = 0; i < sent.size(); i++) {
      assertThat(players.get(sent.get(i).player()).await(FIRST_INDEX + i).code()).isEqualTo(200);
    }
    sent.clear();
  }

  /** Every player comes back on a new connection. */
  void reconnect() {
    players.forEach(player -> assertThat(player.resume().code()).isEqualTo(200));
  }

  /** Whether the match was still running at the last {@link #reconnect}. */
  boolean wasRunning() {
    return players.get(0).roomsAtLogin().contains(room);
  }

  boolean sawTheEnd() {
    return players.get(0).room(room).closedReason().isPresent();
  }

  List<ObjectNode> views() {
    return players.stream().map(player -> player.room(room).state(ObjectNode.class)).toList();
  }

  /** How the record says that the match ended, and what each player gets from this route. */
  List<Object> result(int type, int action) throws IOException {
    node.advance(Duration.ofSeconds(1));
    assertThat(node.records()).singleElement().asString().endsWith(".rec");
    Frame last = null;
    try (RecordFile record = new RecordFile(node.records().get(0))) {
      for (Frame frame = record.next(); frame != null; frame = record.next()) {
        last = frame;
      }
    }
    Closing closing = Closing.parseFrom(last.data());
    assertThat(closing.getReason()).isEqualTo("finished");
    return List.of(
        closing.getOutcome(),
        players.stream()
            .map(player -> player.request(type, action, null, JsonNode.class))
            .toList());
  }

  @Override
  public void close() {
    node.close();
  }
}
