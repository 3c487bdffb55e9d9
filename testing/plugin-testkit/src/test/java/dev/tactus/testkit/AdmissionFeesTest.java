package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An admission that charges a fee charges it once for each seat, whether it has a key or not. */
class AdmissionFeesTest extends RoomFixture {
  private static final int MOST_STEPS = 80;
  private static final Map<String, String> GAME = Map.of("kind", "game");

  private boolean isBanned;

  @BeforeEach
  void startAKindWithAFee() {
    start(
        kind()
            .maxPlayers(2)
            .keepEmpty(Duration.ofHours(1))
            .admission(
                Void.class,
                (context, applicant) ->
                    context
                        .store()
                        .ofPlayer(applicant.player())
                        .increment("fees", 1)
                        .thenRun(
                            () -> {
                              if (isBanned) {
                                throw TactusException.refused("banned", "Not you.");
                              }
                            })));
  }

  @Test
  void eachSeatIsPaidFor() {
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    ann.joinOrCreate("game");
    ann.join(room.id());
    assertThat(fees(ann)).isOne();

    room.leave();
    ann.joinOrCreate("game").leave();
    ann.join(room.id()).leave();
    ann.join(room.id());
    assertThat(fees(ann)).isEqualTo(4);
  }

  @Test
  void joinsAtOnceShareASeatAndAFeeButCreationsDoNot() {
    TestClient ann = login("ann");

    assertThat(twiceAtOnce(ann, JOIN_OR_CREATE)).hasSize(1);
    assertThat(fees(ann)).isOne();
    assertThat(twiceAtOnce(ann, CREATE)).hasSize(2);
    assertThat(fees(ann)).isEqualTo(3);
  }

  private static List<JsonNode> twiceAtOnce(TestClient player, int action) {
    return List.of(player.send(ROOMS, action, GAME), player.send(ROOMS, action, GAME)).stream()
        .map(index -> player.await(index).data(JsonNode.class))
        .distinct()
        .toList();
  }

  @Test
  void aFeeForARoomThatWasFullCountsAtTheNextTry() {
    TestRoom room = login("bob").joinOrCreate("game");
    login("cy").join(room.id());
    TestClient ann = login("ann");

    assertThat(refusal(tryJoin(ann, room.id()))).isEqualTo("409 room_full");
    room.leave();
    ann.join(room.id());

    assertThat(fees(ann)).isOne();
  }

  @Test
  void aFullRoomRefusesBeforeItCharges() {
    TestRoom room = login("bob").joinOrCreate("game");
    login("cy").join(room.id());
    TestClient ann = login("ann");

    assertThat(refusal(tryJoin(ann, room.id()))).isEqualTo("409 room_full");

    assertThat(fees(ann)).isZero();
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "k")
  void aFeeThatLostTheLastSeatPaysForOneOther(String key) {
    Map<String, String> room = Map.of("room", login("bob").joinOrCreate("game").id());
    List<TestClient> rivals = List.of(login("ann"), login("cy"));
    List<Integer> sent =
        rivals.stream().map(one -> one.send(ROOMS, JOIN, null, key, room)).toList();
    TestClient loser = rivals.get(rivals.get(0).await(sent.get(0)).code() == 200 ? 1 : 0);
    assertThat(refusal(loser.await(sent.get(rivals.indexOf(loser))))).isEqualTo("409 room_full");
    assertThat(fees(loser)).isOne();

    Reply other = loser.request(ROOMS, JOIN_OR_CREATE, GAME, key);
    assertThat(fees(loser)).isOne();

    assertThat(loser.request(ROOMS, LEAVE, other.data(JsonNode.class)).code()).isEqualTo(200);
    rivals.get(1 - rivals.indexOf(loser)).request(ROOMS, LEAVE, room);
    assertThat(loser.request(ROOMS, JOIN, room, key).code()).isEqualTo(200);
    assertThat(fees(loser)).isEqualTo(2);
  }

  @Test
  void aRefusalDoesNotStandForLaterTries() {
    TestClient ann = login("ann");
    isBanned = true;
    assertThat(refusal(ann.request(ROOMS, JOIN_OR_CREATE, GAME))).isEqualTo("403 banned");

    isBanned = false;

    assertThat(ann.request(ROOMS, JOIN_OR_CREATE, GAME).code()).isEqualTo(200);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "k")
  void aJoinIsChargedOnceWhereverTheNodeDiesAndTheNextIsChargedToo(String key) {
    TestRoom room = login("host").joinOrCreate("game");
    room.leave();
    boolean wasAnswered = false;
    for (int steps = 0; !wasAnswered; steps++) {
      assertThat(steps).isLessThan(MOST_STEPS);
      TestClient player = login("player " + steps);
      node.settle();
      int index = player.send(ROOMS, JOIN_OR_CREATE, null, key, GAME);
      IntStream.range(0, steps).forEach(step -> node.step());
      node.crash();
      wasAnswered = player.isAnswered(index);

      player = login("player " + steps);
      assertThat(player.request(ROOMS, JOIN_OR_CREATE, GAME, key).code()).isEqualTo(200);
      assertThat(fees(player)).as("after %d steps", steps).isOne();
      assertThat(player.room(room.id()).leave().code()).isEqualTo(200);
      player.joinOrCreate("game").leave();
      assertThat(fees(player)).as("after %d steps", steps).isEqualTo(2);
    }
  }

  @Test
  void aKeyedCreationOrLeaveIsNotMadeAgain() {
    TestClient ann = login("ann");
    JsonNode made = ann.request(ROOMS, CREATE, GAME, "k").data(JsonNode.class);
    assertThat(ann.request(ROOMS, LEAVE, made, "k").code()).isEqualTo(200);

    assertThat(ann.request(ROOMS, CREATE, GAME, "k").data(JsonNode.class)).isEqualTo(made);
    assertThat(refusal(ann.request(ROOMS, CREATE, Map.of("kind", "game", "private", true), "k")))
        .isEqualTo("409 key_reused");
    assertThat(fees(ann)).isOne();
    ann.join(made.path("room").asText());
    assertThat(ann.request(ROOMS, LEAVE, made, "k").code()).isEqualTo(200);
    assertThat(seen).containsExactly("join ann", "leave ann", "join ann");
  }

  @Test
  void aServicesAdmissionIsChargedOnceUntilASeatIsReserved() {
    Player ann = login("ann").player();
    Runnable admit = () -> asService(main -> main.rooms().admit("game", null, ann, null));

    admit.run();
    node.crash();
    admit.run();
    assertThat(fees(login("ann"))).isOne();

    asService(
        main -> main.rooms().create("game", null).thenCompose(room -> room.reserve(ann, null)));
    node.settle();
    admit.run();
    assertThat(fees(login("ann"))).isEqualTo(2);
  }

  private long fees(TestClient player) {
    return asService(main -> main.store().ofPlayer(player.player()).increment("fees", 0))
        .data(Long.class);
  }
}
