package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key names one message to a room, and one call that a room makes. */
class RoomKeysTest extends RecordFixture {
  private static final int FLAKY = 10;
  private static final int DRAW = 11;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeyOutlastsALeaveAndACrash(boolean takesSnapshots) {
    start(counter(takesSnapshots ? seconds(1) : null).keepEmpty(Duration.ofHours(1)));
    TestRoom room = login("ann").joinOrCreate("game");
    Total first = room.request(ADD, 5, "k").data(Total.class);
    assertThat(refusal(room.request(ADD, 6, "k"))).isEqualTo("409 key_reused");

    room.leave();
    node.advance(seconds(3));
    node.crash();
    room = login("ann").join(room.id());

    assertThat(room.request(ADD, 5, "k").data(Total.class)).isEqualTo(first);
    assertThat(refusal(room.request(ADD, 6, "k"))).isEqualTo("409 key_reused");
    assertThat(room.request(ADD, 1, Total.class).sum()).isEqualTo(6);
  }

  @Test
  void a503IsNoAnswer() {
    more =
        room -> {
          int[] tries = {0};
          room.answer(
              FLAKY,
              Void.class,
              (player, none) -> {
                throw new TactusException(++tries[0] == 1 ? 503 : 422, "try_" + tries[0], "No.");
              });
        };
    start(counter());
    TestRoom room = login("ann").joinOrCreate("game");

    assertThat(Stream.generate(() -> refusal(room.request(FLAKY, null, "k"))).limit(3))
        .containsExactly("503 try_1", "422 try_2", "422 try_2");
  }

  @Test
  void theKeysOfThoseWhoLeftFirstAreForgotten() {
    start(counter().unrecorded().keepEmpty(Duration.ofHours(1)));
    String id = null;
    for (int player = 0; player < 65; player++) {
      TestRoom room = login("player " + player).joinOrCreate("game");
      IntStream.range(0, 64).forEach(key -> room.request(ADD, 0, "k" + key));
      room.leave();
      id = room.id();
    }

    assertThat(login("player 1").join(id).request(ADD, 1, "k0").code()).isEqualTo(409);
    assertThat(login("player 0").join(id).request(ADD, 1, "k0").code()).isEqualTo(200);
  }

  @Test
  void aServiceThatARoomCallsPaysOnePrizeWhereverTheNodeDies() {
    AtomicInteger draws = new AtomicInteger();
    serviceSetUp =
        main ->
            main.on(
                "draw",
                Player.class,
                call ->
                    call.replyWith(
                        main.store()
                            .ofPlayer(call.data())
                            .increment("prize " + draws.incrementAndGet(), 1)));
    start(
        kind(
            room ->
                room.answer(
                    DRAW,
                    Void.class,
                    (player, none) -> {
                      room.call("main", "draw", player, Long.class);
                      return true;
                    })));

    for (int steps = 0; steps < 24; steps++) {
      TestClient player = login("player " + steps);
      String id = player.create("game", null, null).id();
      node.settle();
      player.send(1003, DRAW, id, "k", null);
      IntStream.range(0, steps).forEach(step -> node.step());
      node.crash();
      TestRoom room = login("player " + steps).room(id);
      assertThat(room.request(DRAW, null, "k").code()).isEqualTo(200);
      room.leave();

      Reply prizes = asService(main -> main.store().ofPlayer(player.player()).keys("", 10));
      assertThat(prizes.data(JsonNode.class)).as("after %d steps", steps).hasSize(1);
    }
  }
}
