package dev.tactus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Wanted;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.game.TestGame;
import java.time.Duration;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** A cluster's players lose no result, no seat and no time. */
class ResultScenariosTest extends Scenario {
  private final Client ann = logIn("ann", gate);
  private final Client bob = logIn("bob", otherGate);

  private String joinOrCreate(Client client, String kind, int moves) {
    Wanted wanted = new Wanted(kind, new TestGame.Options("", moves), false);
    String room =
        await(client.request(Protocol.ROOMS, Protocol.JOIN_OR_CREATE, null, wanted), SECOND)
            .path("room")
            .asText();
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
