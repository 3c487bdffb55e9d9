package dev.tactus.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.config.Conf;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Reply;
import dev.tactus.simulation.client.Wanted;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.cluster.Settings;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The faults between gates and game nodes that 0.1.0 had. */
class RoutingScenariosTest extends Scenario {
  private static final Duration LONG_CUT = Duration.ofSeconds(80);

  @Test
  void aMatchOutlastsACutFromItsGateOf80Seconds() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.RACE);
    Runnable heal = cut(gate.number, hostOf(room).number);
    events.run(LONG_CUT);
    heal.run();

    play(ann, room, Duration.ofSeconds(5));

    assertThat(ann.seats.rooms()).containsExactly(room);
  }

  @Test
  void aJoinByCodeFindsARoomThatIsMoving() {
    Client bob = logIn("bob", otherGate);
    JsonNode created = await(askToCreate(logIn("ann", gate), TestGame.DUEL), SECOND);
    String room = created.path("room").asText();
    Host source = hostOf(room);
    source.move(room, OptionalInt.empty());
    within(SECOND, "the room is between its nodes", () -> cluster.hostOf(room).isEmpty());

    JsonNode joined =
        await(
            bob.request(
                Protocol.ROOMS, Protocol.JOIN, null, Map.of("code", created.path("code").asText())),
            SECOND);

    assertThat(joined.path("room").asText()).isEqualTo(room);
    assertThat(hostOf(room)).isEqualTo(otherGameNode(source));
  }

  @Test
  void aLinkThatLosesAPatchAndAPushIsFollowedByWholeStateAndThePush() {
    Client ann = logIn("ann", gate);
    Client bob = logIn("bob", otherGate);
    String room = enterWorld(ann);
    enterWorld(bob);
    play(bob, room, SECOND);
    int node = hostOf(room).number;
    Runnable heal = cluster.network.wire(node, gate.number).cut.begin();
    play(bob, room, SECOND);

    cluster.network.reset(node, gate.number);
    heal.run();

    within(
        SECOND,
        "ann catches up with no further move",
        () -> boardOf(ann, room).equals(boardOf(bob, room)));
    play(bob, room, SECOND);
    events.run(SECOND);
    assertThat(boardOf(ann, room)).isEqualTo(boardOf(bob, room));
  }

  @Test
  void aStuckRoomSlowsOnlyItsOwnPlayersLoginsAfterAGatesRestart() {
    Client ann = logIn("ann", otherGate);
    String room = create(ann, TestGame.DUEL);
    gate.kill();
    gate.start();
    cut(gate.number, hostOf(room).number);
    cut(gate.number, otherGameNode(hostOf(room)).number);

    reconnect(new Client("bob", cluster), gate, Duration.ofMillis(50));
    reconnect(ann, gate, SECOND);

    assertThat(ann.seats.rooms()).containsExactly(room);
  }

  @Test
  void aLoginListsTheSeatOfARoomThatIsBeingReplayed() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    otherGameNode(hostOf(room)).process().stuckReplays.begin();
    hostOf(room).kill();
    events.run(SECOND);

    Client restarted = logIn("ann", otherGate);

    assertThat(cluster.hostOf(room)).isEmpty();
    assertThat(restarted.seats.rooms()).containsExactly(room);
  }

  @Test
  void aSeatThatOnlyARepeatedJoinHasToldOfOutlastsAResume() {
    Client ann = logIn("ann", gate);
    Runnable heal = cut(gate.number, 4);
    cluster.network.reset(gate.number, 4);
    events.run(Duration.ofMillis(100));
    CompletableFuture<Reply> joined =
        ann.request(
            Protocol.ROOMS,
            Protocol.JOIN_OR_CREATE,
            null,
            new Wanted(TestGame.RACE, new TestGame.Options("", 1000), false));
    within(SECOND, "the room is made", () -> !cluster.backend.matches().isEmpty());
    cut(gate.number, 3);
    cluster.network.reset(gate.number, 3);
    heal.run();
    String room = await(joined, Duration.ofSeconds(20)).path("room").asText();
    assertThat(hostOf(room).number).isEqualTo(3);
    ann.seats.onJoined(room);

    reconnect(ann, gate, SECOND);

    assertThat(ann.seats.rooms()).containsExactly(room);
  }

  @Test
  void aFrozenMgrHoldsAJoinUpOnlyBriefly() {
    Client ann = logIn("ann", otherGate);
    gate.process().frozen.begin();

    JsonNode joined =
        await(
            ann.request(
                Protocol.ROOMS,
                Protocol.JOIN_OR_CREATE,
                null,
                new Wanted(TestGame.DUEL, new TestGame.Options("", 9), false)),
            Duration.ofMillis(400));

    assertThat(cluster.hostOf(joined.path("room").asText())).isPresent();
  }

  @Test
  void aLostGatesTimerEndsNoLaterSession() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    gate.kill();
    gate.start();
    reconnect(ann, gate, SECOND);

    events.run(Settings.QUICK.resumeWindow().plusSeconds(5));
    play(ann, room, SECOND);

    assertThat(ann.seats.rooms()).containsExactly(room);
  }

  @Test
  void movesOverASlowLinkLoseNoPushAndKeepAServicesOrder() {
    Client ann = logIn("ann", gate);
    Client bob = logIn("bob", otherGate);
    String room = enterWorld(ann);
    play(ann, room, SECOND);
    int before = ann.seats.pushes();
    int entries = boardOf(ann, room).entries().size();
    cluster
        .hostsWith(Conf.Role.GAME)
        .forEach(node -> cluster.network.wire(node.number, gate.number).slow.begin());

    for (int moves = 0; moves < 20; moves++) {
      askToVisit(bob);
      events.run(Duration.ofNanos(moves * EventQueue.MILLIS / 2));
      Host source = hostOf(room);
      source.move(room, OptionalInt.empty());
      within(FAILOVER, "the room moves", () -> otherGameNode(source).rooms().contains(room));
    }
    play(ann, room, FAILOVER);
    events.run(SECOND);

    List<String> history = boardOf(ann, room).entries();
    assertThat(ann.seats.pushes() - before).isEqualTo(history.size() - entries);
    assertThat(history).filteredOn(entry -> entry.startsWith("letter")).hasSize(3 * 21);
    cluster.checks.matches.checkOrder(room, history);
  }

  @Test
  void aWatchOverACongestedLinkReportsNoExitAndEndsWithItsWatcher() {
    Host watcher = otherGameNode(bankHost());
    cluster.network.wire(watcher.number, bankHost().number).congested.begin();
    Map<String, Traffic.Count> sent = new TreeMap<>();
    cluster.network.traffic.countInto(sent);

    assertThat(Stream.generate(() -> get(gate, TestGame.WATCH_BANK)).limit(20)).containsOnly("0");
    assertThat(sent).containsKey("watch").doesNotContainKey("unwatch");

    watcher.reload(2);
    events.run(SECOND);
    assertThat(sent).containsKey("unwatch");
  }

  @Test
  void aGateSpreadsAnHttpRouteOverItsNodes() {
    assertThat(Stream.generate(() -> get(gate, TestGame.WHO)).limit(20).distinct()).hasSize(2);
  }

  private String get(Host at, String path) {
    CompletableFuture<HttpResponse> response = at.get(path);
    within(SECOND, "the HTTP request is answered", response::isDone);
    return new String(response.join().body(), UTF_8);
  }
}
