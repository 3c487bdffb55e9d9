package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static dev.tactus.system.Switchboard.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.Client;
import dev.tactus.client.Codec;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Room;
import dev.tactus.system.race.RaceMessages.Moved;
import dev.tactus.system.race.RaceMessages.Step;
import dev.tactus.system.race.RaceMessages.Track;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Rooms across nodes. */
abstract class ClusterRoomChecks extends ClusterServiceChecks {
  static final int JOIN_OR_CREATE = 1;
  static final int CREATE = 2;
  static final int JOIN = 3;
  static final Map<String, String> PLAIN = Map.of("kind", "plain");

  ClusterRoomChecks(RedisProcess.Mode mode) {
    super(mode);
  }

  @Test
  void playersWhoComeTogetherFillRoomsOnBothNodes() throws IOException {
    List<Guest> guests = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      guests.add(guest(i % 2 == 0 ? east : west));
    }
    Map<Guest, Integer> asked = new HashMap<>();
    for (Guest guest : guests) {
      asked.put(guest, guest.client().send(1002, JOIN_OR_CREATE, Map.of("kind", "duel")));
    }
    Map<String, Integer> seated = new HashMap<>();
    Set<Integer> nodes = new HashSet<>();
    for (Guest guest : guests) {
      seated.merge(
          dataOf(guest.client().reply(asked.get(guest))).path("room").asText(), 1, Integer::sum);
      nodes.add(guest.ask(1003, 1, null).asInt());
    }
    assertThat(seated.values()).containsOnly(2);
    assertThat(nodes).containsExactlyInAnyOrder(4, 5);
    assertThat(guests.get(0).ask(1002, 5, Map.of("kind", "duel")).findValuesAsText("room"))
        .containsExactlyInAnyOrderElementsOf(seated.keySet());
  }

  @Test
  void aViewWithABudgetCrossesAGateInParts() throws IOException {
    Guest ann = guest(east);
    ann.enter(CREATE, Map.of("kind", "crowd"));
    JsonNode part = ann.client().push(1002, 100);
    for (int missing = 100; (missing -= part.findValues("id").size()) > 0; ) {
      assertThat(part.toString()).hasSizeLessThanOrEqualTo(400);
      part = ann.client().push(1002, 101);
    }
    assertThat(part.findValuesAsText("id")).contains("100").doesNotContain("1");
  }

  @Test
  void aPrivateRoomIsFoundByItsCodeAtAnotherGate() throws IOException {
    JsonNode made = guest(east).ask(1002, CREATE, Map.of("kind", "plain", "private", true));
    String room = made.path("room").asText();
    Guest bob = guest(west);
    assertThat(bob.ask(1002, 5, PLAIN).findValuesAsText("room")).doesNotContain(room);
    assertThat(outcome(bob.client().request(1002, JOIN, Map.of("room", room)))).startsWith("403");
    assertThat(bob.enter(JOIN, Map.of("code", made.path("code")))).isEqualTo(room);
  }

  @Test
  void whatIsNotThereIsNotFound() throws IOException {
    WireClient ann = guest(east).client();
    for (String room : List.of("1", "", "-1", "no such", "9".repeat(30))) {
      assertThat(outcome(ann.request(1002, JOIN, Map.of("room", room))))
          .as(room)
          .isEqualTo("404 no_room");
    }
    assertThat(outcome(ann.request(1002, JOIN, Map.of("code", "nothing"))))
        .isEqualTo("404 no_room");
    for (int action : List.of(JOIN_OR_CREATE, CREATE, 5)) {
      assertThat(outcome(ann.request(1002, action, Map.of("kind", "chess")))).startsWith("404");
    }
    for (int action : List.of(JOIN_OR_CREATE, CREATE, JOIN, 5)) {
      assertThat(outcome(ann.request(1002, action))).as("action %d", action).startsWith("400");
    }
    assertThat(outcome(ann.request(1003, 1))).endsWith("no_seat");
  }

  @Test
  void aSpectatorAtAnotherGateSeesTheMatchToItsEnd() throws IOException {
    Guest ann = guest(east);
    Guest fan = guest(west);
    String room = ann.enter(CREATE, PLAIN);
    fan.enter(JOIN, Map.of("room", room, "spectate", true));
    assertThat(fan.client().push(1002, 100).has("state")).isTrue();
    ann.run(3);
    assertThat(fan.client().push(1002, 101).path("patch").toString()).contains(ann.id());
    assertThat(outcome(fan.client().request(1003, 1, Map.of("metres", 1)))).endsWith("no_seat");
    ann.ask(1003, RaceFixture.FINISH, null);
    assertThat(fan.client().push(1002, 102).path("reason").asText()).isEqualTo("finished");
  }

  @Test
  void bothCodecsShareARoom() throws IOException {
    Step step = Step.newBuilder().setMetres(3).build();
    try (Client ann =
        new Client("tcp://127.0.0.1:" + west.port("native"), new Options().codec(Codec.PROTOBUF))) {
      ann.login().join();
      Room room = ann.joinOrCreate("generated", new Join().options(step)).join();
      Guest bob = guest(east);
      assertThat(
              bob.enter(
                  JOIN_OR_CREATE, Map.of("kind", "generated", "options", Map.of("metres", 3))))
          .isEqualTo(room.id());
      assertThat(room.request(1, step).join().as(Moved.class).getTotalMetres()).isEqualTo(3);
      assertThat(bob.client().push(1003, RaceFixture.MOVED).toString()).contains(ann.player());
      eventually(
          () ->
              assertThat(room.state().as(Track.class).getMetresByRunnerMap())
                  .containsEntry(ann.player(), 3L));
    }
  }

  @Test
  void awkwardValuesStopNobodyAtEitherGate() {
    try (Client ann = new Client("tcp://127.0.0.1:" + east.tcpPort(), new Options());
        Client bob =
            new Client(
                "tcp://127.0.0.1:" + west.port("native"), new Options().codec(Codec.PROTOBUF))) {
      ann.login().join();
      bob.login().join();
      RaceFixture.assertAwkwardValuesStopNobody(ann, bob);
    }
  }

  @Test
  void twoNodesGetOneRoomForAKey() throws IOException {
    WireClient ann = guest(east).client();
    WireClient bob = guest(west).client();
    Set<JsonNode> rooms = new HashSet<>();
    for (int key = 0; key < 5; key++) {
      int first = ann.send(FORWARDER, FORWARD, forward("branch-4", "getOrCreate", "guild " + key));
      int second = bob.send(FORWARDER, FORWARD, forward("branch-5", "getOrCreate", "guild " + key));
      JsonNode room = dataOf(ann.reply(first));
      assertThat(dataOf(bob.reply(second))).isEqualTo(room);
      rooms.add(room);
    }
    assertThat(rooms).hasSize(5);
  }

  @Test
  void aKeyGetsANewRoomOnceItsRoomHasClosed() throws IOException {
    Guest ann = guest(east);
    JsonNode room = ann.at(4, "getOrCreate", "inn");
    ann.enter(JOIN, Map.of("room", room));
    ann.at(5, "close", room);
    assertThat(ann.client().push(1002, 102).path("reason").asText()).isEqualTo("time");
    assertThat(ann.at(5, "getOrCreate", "inn")).isNotEqualTo(room);
  }

  @Test
  void theMatchmakerPairsPlayersOfTwoGates() throws IOException {
    Guest ann = guest(east);
    Guest bob = guest(west);
    ann.ask(1004, 1, Map.of("kind", "cards"));
    bob.ask(1004, 1, Map.of("kind", "cards"));
    JsonNode room = ann.client().push(1004, 100).path("room");
    assertThat(bob.client().push(1004, 100).path("room")).isEqualTo(room);
    ann.enter(JOIN, Map.of("room", room));
    bob.enter(JOIN, Map.of("room", room));
    ann.enter(4, Map.of("room", room));
    assertThat(bob.client().push(1002, 102).path("reason").asText()).isEqualTo("finished");
    assertThat(
            guest(east, bob.device()).ask(1004, 1, Map.of("kind", "cards")).path("rating").asInt())
        .isEqualTo(25);
  }

  @Test
  void aLoginAtAnotherGateTakesTheSessionAndItsSeat() throws IOException {
    Guest ann = guest(east);
    ann.enter(CREATE, PLAIN);
    ann.run(3);
    Guest again = guest(west, ann.device());
    assertThat(ann.client().push(1001, 100).path("reason").asText()).isEqualTo("replaced");
    assertThat(again.client().push(1002, 100).at("/state/metresByRunner/" + ann.id()).asInt())
        .isEqualTo(3);
    assertThat(again.run(4)).isEqualTo(7);
    assertThat(guest(east, ann.device()).run(1)).isEqualTo(8);
  }

  @Test
  void aResumeAtAnotherGateTakesTheSessionFromOneThatLives() throws IOException {
    Guest ann = guest(east);
    String room = ann.enter(CREATE, PLAIN);
    WireClient resumed = connect(west);
    JsonNode welcome = dataOf(resumed.request(1001, 3, Map.of("resume", ann.resume(), "seq", 0)));
    assertThat(texts(welcome.path("rooms"))).containsExactly(room);
    ann.client().untilClosed();
    guest(east).at(4, "push", ann.id());
    assertThat(resumed.push(FORWARDER, NEWS).asText()).isEqualTo("for you");
    dataOf(resumed.request(1001, 4));
    assertThat(
            guest(east, ann.device())
                .client()
                .request(1003, RaceFixture.FINISH)
                .path("reason")
                .asText())
        .isEqualTo("no_seat");
  }

  @Test
  void aLuaGameIsPlayedAcrossGatesAndReachesItsLadder() throws IOException {
    Guest ann = guest(east);
    Guest bob = guest(west);
    String room = ann.enter(JOIN_OR_CREATE, Map.of("kind", "four", "join", Map.of("name", "Ann")));
    assertThat(bob.enter(JOIN_OR_CREATE, Map.of("kind", "four", "join", Map.of("name", "Bob"))))
        .isEqualTo(room);
    boolean annBegins = ann.client().request(1003, 1, 1).path("code").asInt() == 200;
    Guest first = annBegins ? ann : bob;
    Guest second = annBegins ? bob : ann;
    if (!annBegins) {
      first.ask(1003, 1, 1);
    }
    for (int i = 0; i < 3; i++) {
      second.ask(1003, 1, 2);
      first.ask(1003, 1, 1);
    }
    assertThat(second.client().push(1002, 102).path("reason").asText()).isEqualTo("finished");
    assertThat(second.ask(2020, 1, null).at("/places/0/name").asText())
        .isEqualTo(annBegins ? "Ann" : "Bob");
    assertThat(Switchboard.http(west.webPort(), "GET /lua/", "Connection: close", "", ""))
        .startsWith("HTTP/1.1 200");
  }
}
