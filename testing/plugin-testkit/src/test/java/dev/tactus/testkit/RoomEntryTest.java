package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RoomEntryTest extends RoomFixture {
  record Mode(String map, int rounds) {}

  record Deck(String name) {}

  private RoomType withModes() {
    return RoomType.of("game", Mode.class, (room, mode) -> roomOf(room, own -> own.label(mode)));
  }

  private RoomType tellingDecks() {
    return kind(
        room -> room.answer(1, Void.class, (player, none) -> room.seat(player, Deck.class)));
  }

  @Test
  void equalOptionsShareARoomHoweverTheyAreWritten() {
    start(withModes());
    String room = login("ann").joinOrCreate("game", Map.of("map", "ice"), null).id();
    Map<String, Object> same = Map.of("rounds", 0, "map", "ice", "unknown", true);

    assertThat(login("bob").joinOrCreate("game", same, null).id()).isEqualTo(room);
    assertThat(login("cat").joinOrCreate("game", new Mode("ice", 3), null).id()).isNotEqualTo(room);
  }

  @Test
  void optionsTellApartTheRoomsOfAKindThatReadsNone() {
    start(kind());
    String plain = login("ann").joinOrCreate("game").id();
    String ice = login("bob").joinOrCreate("game", new Mode("ice", 1), null).id();
    record Reversed(int rounds, String map) {}

    assertThat(ice).isNotEqualTo(plain);
    assertThat(login("cat").joinOrCreate("game", Map.of(), null).id()).isEqualTo(plain);
    assertThat(login("dan").joinOrCreate("game", new Reversed(1, "ice"), null).id()).isEqualTo(ice);
    assertThat(login("gus").joinOrCreate("game", Map.of("map", "ice", "rounds", 1.0), null).id())
        .isEqualTo(ice);
    assertThat(refusal(login("eve").request(ROOMS, CREATE, Map.of("kind", "game", "options", 5))))
        .isEqualTo("400 bad_data");
  }

  @Test
  void aKindCanMatchOnPartOfTheOptions() {
    start(withModes().matchBy(Mode.class, Mode::map));
    assertThat(login("ann").joinOrCreate("game", new Mode("ice", 1), null).id())
        .isEqualTo(login("bob").joinOrCreate("game", new Mode("ice", 3), null).id());
  }

  @Test
  void badRequestsNameTheirCause() {
    start(withModes());
    TestClient ann = login("ann");
    Reply misfit =
        ann.request(ROOMS, CREATE, Map.of("kind", "game", "options", Map.of("rounds", "many")));

    assertThat(misfit.code()).isEqualTo(400);
    assertThat(misfit.message()).contains("data.options.rounds");
    assertThat(refusal(ann.request(ROOMS, CREATE, Map.of("kind", "go")))).isEqualTo("404 no_kind");
    assertThat(refusal(tryJoin(ann, "7"))).isEqualTo("404 no_room");
    assertThat(ann.request(ROOMS, JOIN, null).code()).isEqualTo(400);
    assertThat(node.metric("rooms")).isZero();
  }

  @Test
  void aRoomThatFailsToOpenLeavesNothing() {
    start(kind(room -> bug()));
    TestClient ann = login("ann");
    assertThat(ann.request(ROOMS, JOIN_OR_CREATE, Map.of("kind", "game")).code()).isEqualTo(500);
    assertThat(listed(ann)).isEmpty();
    assertThat(node.metric("rooms")).isZero();
  }

  @Test
  void theListHasPublicRoomsWithTheirLabels() {
    start(withModes().maxPlayers(3));
    TestClient ann = login("ann");
    String room = ann.create("game", new Mode("ice", 2), null).id();
    ann.request(ROOMS, CREATE, Map.of("kind", "game", "private", true));

    assertThat(listed(ann))
        .singleElement()
        .hasToString(
            """
            {"room":"%s","kind":"game","players":1,"max_players":3,"locked":false,\
            "labels":{"map":"ice","rounds":2}}\
            """
                .formatted(room));
  }

  @Test
  void aPrivateRoomAdmitsOnlyItsCode() {
    start(kind().privateRooms());
    JsonNode made = login("ann").request(ROOMS, CREATE, Map.of("kind", "game"), JsonNode.class);
    String room = made.path("room").asText();
    TestClient bob = login("bob");

    assertThat(refusal(tryJoin(bob, room))).isEqualTo("403 room_private");
    assertThat(bob.request(ROOMS, JOIN, Map.of("room", room, "code", "x")).code()).isEqualTo(403);
    assertThat(login("cat").joinOrCreate("game").id()).isNotEqualTo(room);
    JsonNode joined = bob.request(ROOMS, JOIN, Map.of("code", made.get("code")), JsonNode.class);
    assertThat(joined.path("room").asText()).isEqualTo(room);
  }

  @Test
  void spectatingIsOffUnlessTheKindAllowsIt() {
    start(kind());
    String room = login("ann").joinOrCreate("game").id();
    assertThat(refusal(login("bob").request(ROOMS, JOIN, Map.of("room", room, "spectate", true))))
        .isEqualTo("403 no_spectators");
  }

  @Test
  void admissionReadsTheStoreAndGivesTheSeatsData() {
    start(
        tellingDecks()
            .admission(
                String.class,
                (context, applicant) ->
                    context
                        .store()
                        .group("decks")
                        .get(applicant.join(), Deck.class)
                        .thenApply(
                            deck ->
                                deck.orElseThrow(
                                    () -> TactusException.refused("no_deck", "No such deck.")))));
    asService(main -> main.store().group("decks").put("a", new Deck("Fire")));
    TestClient ann = login("ann");

    assertThat(refusal(ann.request(ROOMS, CREATE, Map.of("kind", "game", "join", "b"))))
        .isEqualTo("403 no_deck");
    assertThat(node.metric("rooms")).isZero();
    assertThat(ann.create("game", null, "a").request(1, null, Deck.class))
        .isEqualTo(new Deck("Fire"));
  }

  @Test
  void aReservationHoldsASeatWithItsDataForAWhile() {
    start(tellingDecks().serverOnly().maxPlayers(2).keepReservation(seconds(10)));
    TestClient ann = login("ann");
    TestClient bob = login("bob");
    TestClient cat = login("cat");
    assertThat(refusal(ann.request(ROOMS, CREATE, Map.of("kind", "game"))))
        .isEqualTo("403 server_only");
    String room =
        asService(main -> main.rooms().create("game", null).thenApply(RoomRef::id))
            .data(String.class);
    asService(main -> main.rooms().room(room).reserve(ann.player(), new Deck("Ice")));
    asService(main -> main.rooms().room(room).reserve(bob.player(), null));

    assertThat(refusal(asService(main -> main.rooms().room(room).reserve(cat.player(), null))))
        .isEqualTo("409 room_full");
    assertThat(refusal(tryJoin(cat, room))).isEqualTo("409 room_full");
    assertThat(ann.join(room).request(1, null, Deck.class)).isEqualTo(new Deck("Ice"));
    node.advance(seconds(11));
    assertThat(tryJoin(cat, room).code()).isEqualTo(200);
  }

  @Test
  void aServiceFindsARoomByKeyAndSendsToItAndClosesIt() {
    start(kind(room -> room.onMessage("news", String.class, seen::add)));
    Supplier<String> world =
        () ->
            asService(
                    main -> main.rooms().getOrCreate("game", "world", null).thenApply(RoomRef::id))
                .data(String.class);
    String room = world.get();
    assertThat(world.get()).isEqualTo(room);

    asService(main -> main.rooms().room(room).send("news", "rain"));
    assertThat(refusal(asService(main -> main.rooms().room(room).send("gossip", null))))
        .isEqualTo("404 no_method");
    asService(main -> main.rooms().room(room).close("season_over"));
    assertThat(seen).containsExactly("rain", "close season_over");
    assertThat(world.get()).isNotEqualTo(room);
  }

  @Test
  void aCreateSentAgainUnderItsKeyMakesOneRoom() {
    start(kind());
    TestClient ann = login("ann");
    ann.request(ROOMS, CREATE, Map.of("kind", "game"), "k");
    ann.request(ROOMS, CREATE, Map.of("kind", "game"), "k");
    assertThat(node.metric("rooms")).isEqualTo(1);
  }

  @Test
  void idsAreNotReusedAfterARestart() {
    start(kind());
    String before = login("ann").create("game", null, null).id();
    node.restart();
    assertThat(Long.parseLong(login("ann").create("game", null, null).id()))
        .isGreaterThan(Long.parseLong(before));
  }
}
