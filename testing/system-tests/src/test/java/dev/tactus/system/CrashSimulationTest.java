package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.core.session.Protocol;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.system.Crashes.Point;
import dev.tactus.system.Twin.Move;
import dev.tactus.testkit.TestClient;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Plays the same random match on two nodes, of which one keeps crashing. Its players then resume,
 * and send their last moves again under the same keys. The calm node gets each move once. Both must
 * show the same views all along, and end with the same outcome and rewards.
 */
class CrashSimulationTest {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final int ARENA_SECONDS = 7;
  private static final int LAST_TICK = ARENA_SECONDS * 20;

  private final Crashes crashes = new Crashes();

  @Test
  void cardsEndAsIfNothingHadHappened() throws IOException {
    for (int seed = 0; seed < 12; seed++) {
      playCards(seed, Crashes.POINTS.get(seed % Crashes.POINTS.size()));
    }
    assertThat(crashes.hit).containsExactly(Point.values());
  }

  @Test
  void theArenaEndsAsIfItsPlayersHadOnlyReconnected() throws IOException {
    for (int seed = 0; seed < Crashes.POINTS.size(); seed++) {
      playArena(seed, Crashes.POINTS.get(seed));
    }
    assertThat(crashes.hit).containsExactly(Point.values());
  }

  @Test
  void aStoreThatForgetsItsIdempotencyKeysIsNoticed() {
    crashes.sabotage =
        (record, store) -> {
          try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + store);
              Statement sql = database.createStatement()) {
            sql.execute("DELETE FROM receipts");
          }
        };
    assertThatThrownBy(() -> playCards(0, Point.AFTER_A_STORE_WRITE))
        .hasMessageContainingAll("the result of seed 0", "\"coins\":20");
  }

  @Test
  void aJournalThatLosesAnAcceptedStepIsNoticed() {
    crashes.sabotage =
        (record, store) -> {
          long lastFrame = 0;
          try (RecordFile frames = new RecordFile(record)) {
            for (long at = 0; frames.next() != null; at = frames.position()) {
              lastFrame = at;
            }
          } catch (DamagedRecordException torn) {
            // The frame before the torn one goes too.
          }
          Crashes.cut(record, lastFrame);
        };
    assertThatThrownBy(() -> playArena(0, Point.AT_REST))
        .hasMessageContaining("the recovered tick");
  }

  /** The game ignores drops, so the calm node's players never even reconnect. */
  private void playCards(long seed, Point atTheEnd) throws IOException {
    Random random = new Random(seed);
    try (Twin calm = new Twin(seed, 2);
        Twin shaken = new Twin(seed, 2)) {
      sitDown(calm);
      sitDown(shaken);
      for (int turn = 0; !calm.sawTheEnd(); turn++) {
        List<ObjectNode> views = calm.views();
        assertThat(withoutClocks(shaken.views()))
            .as("turn %d of seed %d", turn, seed)
            .isEqualTo(withoutClocks(views));
        int mover =
            views.get(0).path("turn").asText().equals(calm.players.get(0).player().id()) ? 0 : 1;
        JsonNode hand = views.get(mover).path("hand");
        Move move =
            new Move(
                mover, 1, Map.of("card", hand.get(random.nextInt(hand.size()))), "turn " + turn);
        calm.send(move);
        calm.requireMovesAccepted();
        shaken.send(move);
        if (calm.sawTheEnd() || random.nextInt(3) == 0) {
          crashes.crash(shaken.node, calm.sawTheEnd() ? atTheEnd : Crashes.any(random), random);
          shaken.reconnect();
          shaken.send(move);
        }
      }
      assertThat(shaken.result(2003, 1))
          .as("the result of seed %d", seed)
          .isEqualTo(calm.result(2003, 1));
    }
  }

  private static void sitDown(Twin twin) {
    twin.players.forEach(player -> player.request(1004, 1, Map.of("kind", "cards")));
    twin.node.advance(Duration.ofSeconds(1));
    twin.room = twin.players.get(0).pushes(1004, 100, JsonNode.class).get(0).path("room").asText();
    twin.players.forEach(player -> player.join(twin.room));
  }

  /** A move that is sent again comes later, so its turn's deadline is all that may differ. */
  private static List<ObjectNode> withoutClocks(List<ObjectNode> views) {
    return views.stream().map(view -> view.deepCopy().put("turnEnds", 0)).toList();
  }

  /**
   * A drop stops a ship, so the calm node's players reconnect too. They do so at the tick that the
   * other's players are shown after its crash, which is all that it learns of that.
   */
  private void playArena(long seed, Point atTheEnd) throws IOException {
    Random random = new Random(seed);
    int players = 1 + random.nextInt(3);
    try (Twin calm = new Twin(seed, players);
        Twin shaken = new Twin(seed, players)) {
      launch(calm);
      launch(shaken);
      long tick = lastTickSeen(shaken, 0);
      while (!calm.sawTheEnd()) {
        assertThat(shaken.views()).as("tick %d of seed %d", tick, seed).isEqualTo(calm.views());
        List<Move> moves = steer(players, tick, random);
        moves.forEach(shaken::send);
        if (tick == LAST_TICK - 1) {
          interrupt(calm, shaken, moves, tick, atTheEnd, random);
        } else if (tick < LAST_TICK - 5 && random.nextInt(16) == 0) {
          tick = interrupt(calm, shaken, moves, tick, Crashes.any(random), random);
        } else {
          moves.forEach(calm::send);
          shaken.node.advance(TICK);
          calm.node.advance(TICK);
          tick++;
        }
        calm.requireMovesAccepted();
      }
      assertThat(shaken.result(2010, 1))
          .as("the result of seed %d", seed)
          .isEqualTo(calm.result(2010, 1));
    }
  }

  /** Crashes one, has the other's players reconnect, and returns the tick that both are then at. */
  private long interrupt(
      Twin calm, Twin shaken, List<Move> moves, long tick, Point point, Random random)
      throws IOException {
    crashes.crash(shaken.node, point, random);
    long seen = lastTickSeen(shaken, tick);
    shaken.reconnect();
    moves.forEach(shaken::send);
    shaken.node.advance(TICK);
    long recovered =
        shaken.wasRunning() ? ticksOf(shaken, Protocol.STATE).min().orElseThrow() : LAST_TICK;
    assertThat(recovered).as("the recovered tick").isGreaterThanOrEqualTo(seen);

    if (recovered == tick) {
      calm.reconnect();
      moves.forEach(calm::send);
    } else {
      moves.forEach(calm::send);
      calm.node.advance(TICK.multipliedBy(recovered - tick));
      calm.reconnect();
    }
    calm.node.advance(TICK);
    return recovered + 1;
  }

  /** Once the bots are flying, every tick changes the view. */
  private static void launch(Twin twin) {
    for (TestClient player : twin.players) {
      twin.room =
          player.joinOrCreate("arena", Map.of("seconds", ARENA_SECONDS, "bots", 6), null).id();
    }
    twin.node.advance(TICK.multipliedBy(10));
  }

  private static List<Move> steer(int players, long tick, Random random) {
    List<Move> moves = new ArrayList<>();
    for (int player = 0; player < players; player++) {
      Map<String, ?> to = Map.of("x", random.nextDouble(-1, 1), "y", random.nextDouble(-1, 1));
      moves.add(new Move(player, 1, to, "steer " + tick));
      if (random.nextInt(10) == 0) {
        moves.add(new Move(player, 2, Map.of(), "dash " + tick));
      }
    }
    return moves;
  }

  private static long lastTickSeen(Twin twin, long atLeast) {
    return LongStream.concat(ticksOf(twin, Protocol.STATE), ticksOf(twin, Protocol.PATCH))
        .reduce(atLeast, Math::max);
  }

  /** Takes the first player's pushes of this action. */
  private static LongStream ticksOf(Twin twin, int action) {
    return twin.players.get(0).pushes(Protocol.ROOMS, action, JsonNode.class).stream()
        .mapToLong(push -> push.path("tick").asLong());
  }
}
