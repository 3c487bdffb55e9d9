package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.room.RoomType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client that sends its next request without awaiting the last one's reply. */
class RoomPipeliningTest extends RoomFixture {
  private static final int IN_ROOM = 1003;
  private static final Map<String, String> GAME = Map.of("kind", "game");

  private RoomType acting() {
    return kind(room -> room.on(1, String.class, (player, word) -> seen.add(word)));
  }

  private static List<Integer> codes(TestClient client, Integer... asked) {
    return Stream.of(asked).map(index -> client.await(index).code()).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void joinsMessagesAndLeavesTakeEffectInTheOrderSent(int hertz) {
    start(acting().tickHertz(hertz));
    TestClient ann = login("ann");

    assertThat(
            codes(
                ann,
                ann.send(ROOMS, JOIN_OR_CREATE, GAME),
                ann.send(IN_ROOM, 1, "first"),
                ann.send(ROOMS, LEAVE, null),
                ann.send(IN_ROOM, 1, "seatless"),
                ann.send(ROOMS, JOIN_OR_CREATE, GAME),
                ann.send(ROOMS, LEAVE, null)))
        .containsExactly(200, 200, 200, 403, 200, 200);
    assertThat(seen).containsExactly("join ann", "first", "leave ann", "join ann", "leave ann");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoginRightAfterALogoutStartsWithNoSeat(boolean byId) {
    start(kind().tickHertz(1));
    TestClient first = login("ann");
    String room = first.joinOrCreate("game").id();
    first.request(1001, 4, null);
    TestClient again = login("ann");

    assertThat(again.roomsAtLogin()).isEmpty();
    assertThat((byId ? again.join(room) : again.joinOrCreate("game")).closedReason()).isEmpty();
    assertThat(seen).containsExactly("join ann", "leave ann", "join ann");
  }

  @Test
  void joinOrCreateBehindTheLastMoveFindsANewRoom() {
    start(kind(room -> room.on(1, Void.class, (player, none) -> room.finish())).tickHertz(20));
    TestClient ann = login("ann");
    String over = ann.joinOrCreate("game").id();
    ann.send(IN_ROOM, 1, null);
    assertThat(ann.joinOrCreate("game").id()).isNotEqualTo(over);
  }

  @Test
  void aJoinWithNoIndexIsAwaitedToo() {
    start(acting().tickHertz(20));
    TestClient ann = login("ann");
    ann.sendRaw("{\"type\":1002,\"action\":1,\"data\":{\"kind\":\"game\"}}");
    assertThat(ann.request(IN_ROOM, 1, "first").code()).isEqualTo(200);
  }

  @Test
  void aSlowAdmissionHoldsUpOnlyWhatNeedsItsSeat() {
    start(
        acting()
            .admission(
                Boolean.class,
                (context, applicant) ->
                    applicant.join()
                        ? CompletableFuture.completedFuture("seat")
                        : new CompletableFuture<String>()));
    TestClient ann = login("ann");
    String room = ann.create("game", null, true).id();
    int stuck = ann.send(ROOMS, CREATE, Map.of("kind", "game", "join", false));

    assertThat(ann.isAnswered(ann.send(IN_ROOM, 1, room, null, "named"))).isTrue();
    assertThat(ann.isAnswered(ann.send(1001, 1, null))).isTrue();
    int unnamed = ann.send(IN_ROOM, 1, "unnamed");
    assertThat(ann.isAnswered(unnamed)).isFalse();
    assertThat(codes(ann, stuck, unnamed)).containsExactly(504, 200);
  }
}
