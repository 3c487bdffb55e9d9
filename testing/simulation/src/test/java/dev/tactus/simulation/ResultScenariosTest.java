package dev.tactus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Reply;
import dev.tactus.simulation.client.Wanted;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.game.TestGame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A cluster's players lose no result, no seat and no time. */
class ResultScenariosTest extends Scenario {
  private final Client ann = logIn("ann", gate);
  private final Client bob = logIn("bob", otherGate);

  private String joinOrCreate(Client client, String kind, int moves) {
    String room = await(askToJoin(client, kind, moves), SECOND).path("room").asText();
    within(SECOND, "the state comes", () -> client.seats.boardOf(room).isPresent());
    return room;
  }

  private String playTogether(String kind, int moves) {
    String room = joinOrCreate(ann, kind, moves);
    assertThat(joinOrCreate(bob, kind, moves)).isEqualTo(room);
    return room;
  }

  @Test
  void anAbsentPlayerGetsTheResultOnceAtAnotherGate() {
    String room = playTogether(TestGame.DUEL, 1);
    bob.disconnect();
    events.run(SECOND);
    await(ann.request(Protocol.IN_ROOM, TestGame.MOVE, room, "1"), SECOND);
    events.run(SECOND);
    for (int logins = 0; logins < 2; logins++) {
      reconnect(bob, logins == 0 ? gate : otherGate, SECOND);
      events.run(SECOND);
      assertThat(bob.seats.results()).containsExactly(room);
    }
    assertThat(ann.seats.results()).containsExactly(room);
  }

  @Test
  void aResultThatWentIntoADeadConnectionOutlastsItsGate() {
    String room = playTogether(TestGame.DUEL, 1);
    bob.goDeaf();
    await(ann.request(Protocol.IN_ROOM, TestGame.MOVE, room, "1"), SECOND);
    events.run(SECOND);
    assertThat(bob.seats.results()).isEmpty();
    otherGate.kill();

    for (Client client : List.of(bob, bob, ann)) {
      client.forgetToken();
      reconnect(client, gate, FAILOVER.multipliedBy(2));
      events.run(SECOND);
      assertThat(client.seats.results()).containsExactly(room);
    }
  }

  private static CompletableFuture<Reply> askToJoin(Client client, String kind, int moves) {
    Wanted wanted = new Wanted(kind, new TestGame.Options("", moves), false);
    return client.request(Protocol.ROOMS, Protocol.JOIN_OR_CREATE, null, wanted);
  }

  @Test
  void joinOrCreateWaitsOutATakeoverAndOnlyOnTheSameTerms() {
    String room = joinOrCreate(ann, TestGame.DUEL, 9);
    Host first = hostOf(room);
    otherGameNode(first).process().stuckReplays.begin();
    first.kill();
    CompletableFuture<Reply> same = askToJoin(ann, TestGame.DUEL, 9);
    events.run(Duration.ofSeconds(20));
    assertThat(same).isNotDone();
    await(askToJoin(ann, TestGame.DUEL, 8), FAILOVER);
    await(askToJoin(ann, TestGame.RACE, 9), FAILOVER);

    first.start();
    otherGameNode(first).kill();
    assertThat(await(same, Duration.ofSeconds(15)).path("room").asText()).isEqualTo(room);
  }

  @Test
  void joinOrCreatePassesOverALongSuspensionAtAnyGate() {
    String room = joinOrCreate(ann, TestGame.DUEL, 9);
    Runnable mend = otherGameNode(hostOf(room)).process().unreadableJournal.begin();
    hostOf(room).kill();
    events.run(Duration.ofSeconds(290));
    reconnect(ann, otherGate, SECOND);
    CompletableFuture<Reply> same = askToJoin(ann, TestGame.DUEL, 9);
    events.run(Duration.ofSeconds(5));
    assertThat(same).isNotDone();
    assertThat(await(same, Duration.ofSeconds(15)).path("room").asText()).isNotEqualTo(room);
    mend.run();
  }

  @Test
  void aLeaveIsAnsweredOnceTheRoomsWritesHaveLanded() {
    String room = playTogether(TestGame.DUEL, 99);
    Runnable bringBack = cut(hostOf(room).number, Cluster.STORE);
    // Some of these moves write their rewards to the store.
    for (int moves = 0; moves < 8; moves++) {
      play(ann, room, SECOND);
    }
    cluster.checks.matches.expectLeave(room);
    // It has no key, since a key is looked up in the store before the room hears of the leave.
    CompletableFuture<Reply> leave =
        ann.request(Protocol.ROOMS, Protocol.LEAVE, null, null, Map.of("room", room));
    within(
        SECOND,
        "bob sees the leave",
        () -> boardOf(bob, room).entries().stream().anyMatch(entry -> entry.startsWith("left")));
    events.run(SECOND);
    assertThat(leave).isNotDone();
    bringBack.run();
    await(leave, FAILOVER);
  }

  @Test
  void aFailedReportOutlastsItsNodeAndIsDeliveredAfterAReload() {
    String room = playTogether(TestGame.DUEL, 1);
    Host first = hostOf(room);
    Runnable mend = cluster.checks.failingReports.begin();
    await(ann.request(Protocol.IN_ROOM, TestGame.MOVE, room, "1"), SECOND);
    events.run(SECOND);
    first.kill();
    events.run(FAILOVER.multipliedBy(2));
    mend.run();
    events.run(FAILOVER);
    assertThat(cluster.checks.matches.isReported(room)).isFalse();

    assertThat(otherGameNode(first).reload(2)).isTrue();
    within(FAILOVER, "the report is delivered", () -> cluster.checks.matches.isReported(room));
  }

  @Test
  void joinOrCreateFindsASeatOnAnOlderBuild() {
    String room = joinOrCreate(ann, TestGame.DUEL, 9);
    assertThat(cluster.host(3).reload(2) && cluster.host(4).reload(2)).isTrue();
    events.run(SECOND);
    assertThat(joinOrCreate(bob, TestGame.DUEL, 9)).isNotEqualTo(room);
    assertThat(joinOrCreate(ann, TestGame.DUEL, 9)).isEqualTo(room);
  }

  @Test
  void aTakeoverHoldsTheMatchForAPlayerWhoseGateHasDiedToo() {
    String room = playTogether(TestGame.RACE, 9);
    bob.disconnect();
    otherGate.kill();
    hostOf(room).kill();
    events.run(FAILOVER);
    long held = boardOf(ann, room).ticks();
    events.run(SECOND.multipliedBy(2));
    assertThat(boardOf(ann, room).ticks()).isEqualTo(held);
    reconnect(bob, gate, SECOND);
    within(SECOND, "the match goes on", () -> boardOf(ann, room).ticks() > held);
  }

  @Test
  void aPlannedMoveWaitsForNobody() {
    String room = playTogether(TestGame.RACE, 9);
    hostOf(room).move(room, OptionalInt.empty());
    bob.disconnect();
    events.run(SECOND);
    long moved = boardOf(ann, room).ticks();
    within(SECOND, "the match goes on", () -> boardOf(ann, room).ticks() > moved);
  }

  /** The room's timer is due 3 s after it has opened. */
  @Test
  void aTakeoverGivesTheClockBackASecondAtMost() {
    String room = joinOrCreate(ann, TestGame.DUEL, 9);
    Host first = hostOf(room);
    events.run(Duration.ofMillis(2700));
    first.kill();
    within(FAILOVER, "it is taken over", () -> otherGameNode(first).rooms().contains(room));
    within(
        Duration.ofMillis(1300),
        "the timer fires",
        () -> boardOf(ann, room).entries().contains("bell"));
  }
}
