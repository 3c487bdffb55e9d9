package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoomSeatsTest extends RoomFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aCrowdFillsRoomsInsteadOfGettingOneEach(int hertz) {
    start(kind().maxPlayers(4).tickHertz(hertz));
    List<TestClient> crowd = IntStream.range(0, 41).mapToObj(i -> login("p" + i)).toList();
    List<Integer> asked =
        crowd.stream().map(one -> one.send(ROOMS, JOIN_OR_CREATE, Map.of("kind", "game"))).toList();

    Map<String, Integer> sizes = new TreeMap<>();
    for (int i = 0; i < crowd.size(); i++) {
      JsonNode joined = crowd.get(i).await(asked.get(i)).data(JsonNode.class);
      sizes.merge(joined.path("room").asText(), 1, Integer::sum);
    }
    assertThat(sizes.values()).containsExactly(4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 1);
  }

  @Test
  void aFullOrLockedRoomIsRefusedAndPassedOver() {
    start(kind(room -> room.on(1, Boolean.class, (player, on) -> room.lock(on))).maxPlayers(2));
    TestRoom room = login("ann").joinOrCreate("game");
    room.request(1, true);
    assertThat(refusal(tryJoin(login("bob"), room.id()))).isEqualTo("409 room_locked");
    assertThat(login("cat").joinOrCreate("game").id()).isNotEqualTo(room.id());

    room.request(1, false);
    login("dan").join(room.id());
    assertThat(refusal(tryJoin(login("eve"), room.id()))).isEqualTo("409 room_full");
  }

  @Test
  void joiningTwiceIsOneSeat() {
    start(kind());
    TestClient ann = login("ann");
    String room = ann.joinOrCreate("game").id();
    assertThat(List.of(ann.joinOrCreate("game").id(), ann.join(room).id())).containsOnly(room);
    assertThat(seen).containsExactly("join ann");
  }

  @Test
  void nobodyActsWithoutASeat() {
    start(kind(room -> room.on(1, Void.class, (player, none) -> seen.add("act"))).maxSpectators(1));
    TestRoom room = login("ann").joinOrCreate("game");
    TestRoom watched = login("bob").spectate(room.id());
    TestRoom unjoined = login("cat").room(room.id());

    assertThat(refusal(watched.request(1, null))).isEqualTo("403 no_seat");
    assertThat(refusal(unjoined.request(1, null))).isEqualTo("403 no_seat");
    assertThat(node.connect().room(room.id()).request(1, null).code()).isEqualTo(401);
    room.leave();
    assertThat(refusal(room.request(1, null))).isEqualTo("403 no_seat");
    assertThat(seen).doesNotContain("act");
  }

  @Test
  void aPlayerInTwoRoomsMustNameOne() {
    start(kind(room -> room.answer(1, Void.class, (player, none) -> room.id())));
    TestClient ann = login("ann");
    TestRoom first = ann.create("game", null, null);
    assertThat(ann.request(1003, 1, null, String.class)).isEqualTo(first.id());

    TestRoom second = ann.create("game", null, null);
    assertThat(refusal(ann.request(1003, 1, null))).isEqualTo("400 which_room");
    assertThat(second.request(1, null, String.class)).isEqualTo(second.id());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aDroppedSeatIsKeptForTheWindow(int hertz) {
    start(kind().tickHertz(hertz));
    TestClient ann = login("ann");
    String room = ann.joinOrCreate("game").id();
    ann.close();
    node.advance(seconds(59));
    ann.resume();
    node.advance(seconds(5));
    assertThat(ann.roomsAtLogin()).containsExactly(room);

    ann.close();
    node.advance(seconds(66));
    assertThat(seen)
        .containsExactly(
            "join ann", "drop ann", "back ann", "drop ann", "leave ann", "close empty");
    assertThat(node.metric("rooms")).isZero();
  }

  @Test
  void aKindCanKeepASeatPastTheSession() {
    start(kind().keepSeat(RoomType.FOREVER));
    TestClient ann = login("ann");
    String room = ann.joinOrCreate("game").id();
    ann.close();
    node.advance(Duration.ofMinutes(10));

    assertThat(login("ann").roomsAtLogin()).containsExactly(room);
    node.settle();
    assertThat(seen).containsExactly("join ann", "drop ann", "back ann");
  }

  @Test
  void aKindCanKeepASeatForLessThanTheSession() {
    start(kind().keepSeat(seconds(2)).keepEmpty(RoomType.FOREVER));
    TestClient ann = login("ann");
    TestRoom room = ann.joinOrCreate("game");
    ann.close();
    node.advance(seconds(30));
    ann.resume();

    assertThat(ann.roomsAtLogin()).isEmpty();
    assertThat(room.closedReason()).contains("away");
    assertThat(node.metric("rooms")).isEqualTo(1);
  }

  @Test
  void aKickedPlayerIsToldAndStaysOnline() {
    start(kind(room -> room.on(1, Player.class, (player, other) -> room.kick(other, "rude"))));
    TestRoom room = login("ann").joinOrCreate("game");
    TestClient bob = login("bob");
    TestRoom his = bob.join(room.id());
    room.request(1, bob.player());

    assertThat(his.closedReason()).contains("rude");
    assertThat(refusal(his.request(1, bob.player()))).isEqualTo("403 no_seat");
    assertThat(seen).endsWith("leave bob");
  }

  @Test
  void aPlayersRoomsAndANodesAreLimited() {
    builder.set("limits.rooms_per_player", "2").set("limits.rooms", "3");
    start(kind());
    TestClient ann = login("ann");
    TestClient bob = login("bob");
    ann.create("game", null, null);
    ann.create("game", null, null);
    Map<String, String> another = Map.of("kind", "game");
    assertThat(refusal(ann.request(ROOMS, CREATE, another))).isEqualTo("409 too_many_rooms");
    bob.create("game", null, null);
    assertThat(refusal(bob.request(ROOMS, CREATE, another))).isEqualTo("503 overloaded");
  }
}
