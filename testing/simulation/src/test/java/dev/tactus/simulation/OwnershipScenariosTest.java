package dev.tactus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Reply;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.cluster.Roles;
import dev.tactus.simulation.cluster.Settings;
import dev.tactus.simulation.game.TestGame;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The faults in the ownership of rooms and services that 0.1.0 had. */
class OwnershipScenariosTest extends Scenario {
  @Test
  void aFrozenBootServiceThatWasReplacedSavesNothingAndItsSuccessorHearsReady() {
    Host first = bankHost();
    // Its last saves are held up on their way, and arrive long after its successor has started.
    Runnable reconnect = cluster.network.wire(first.number, Cluster.STORE).cut.begin();
    events.run(SECOND);
    Runnable thaw = first.process().frozen.begin();
    within(FAILOVER, "the bank moves", () -> !bankHost().equals(first));
    deposit(logIn("ann", gate), SECOND);

    reconnect.run();
    thaw.run();
    events.run(FAILOVER);

    assertThat(bankHost()).isEqualTo(otherGameNode(first));
    assertThat(cluster.checks.owners.isBankReady()).isTrue();
  }

  @Test
  void aCreateThatIsRepeatedPastASilentNodeMakesOneRoom() {
    Client ann = logIn("ann", gate);
    CompletableFuture<Reply> created = askToCreate(ann, TestGame.DUEL);
    within(SECOND, "the room is recorded", () -> !cluster.backend.matches().isEmpty());
    String room = Long.toUnsignedString(cluster.backend.matches().get(0));
    Runnable heal = cut(gate.number, hostOf(room).number);
    events.run(Duration.ofSeconds(8));
    heal.run();

    assertThat(await(created, Duration.ofSeconds(5)).path("room").asText()).isEqualTo(room);
    assertThat(cluster.backend.matches()).hasSize(1);
  }

  @Test
  void aTakeoverDuringARollingUpgradeKeepsTheNewerBuild() {
    Client ann = logIn("ann", gate);
    String room = enterWorld(ann);
    Host upgraded = hostOf(room);
    upgraded.reload(2);
    within(SECOND, "the room follows the reload", () -> boardOf(ann, room).build() == 2);

    upgraded.kill();
    play(ann, room, SECOND);
    events.run(SECOND);

    assertThat(hostOf(room).build()).isEqualTo(1);
    assertThat(boardOf(ann, room).build()).isEqualTo(2);
  }

  @Test
  void aFullPoolForBlockingWorkStopsNoTakeover() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    Host successor = otherGameNode(hostOf(room));
    successor.process().poolFull.begin();

    hostOf(room).kill();
    play(ann, room, SECOND);

    assertThat(hostOf(room)).isEqualTo(successor);
  }

  @Test
  void aNodeThatAloneHasLostRedisLosesItsRoomsAndServicesAndGetsNoNewOnes() {
    Host lonely = bankHost();
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    if (!hostOf(room).equals(lonely)) {
      hostOf(room).move(room, OptionalInt.of(lonely.number));
      within(SECOND, "the room moves", () -> lonely.rooms().contains(room));
    }
    cut(lonely.number, Cluster.JOURNAL);
    cut(lonely.number, Cluster.STORE);

    play(ann, room, FAILOVER);
    deposit(ann, SECOND);
    List<String> made =
        Stream.of("bob", "cat", "dan")
            .map(name -> create(logIn(name, gate), TestGame.DUEL))
            .toList();

    assertThat(otherGameNode(lonely).rooms()).contains(room).containsAll(made);
    assertThat(bankHost()).isEqualTo(otherGameNode(lonely));
  }

  @Test
  void aCopyOfANodeRefusesToStartOnTheSameRedis() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    Host original = hostOf(room);
    Host copy =
        cluster.add(new Host.Identity(original.number, Roles.ALL, List.of(), Cluster.SECRET));

    assertThat(copy.tryStart()).get().asString().contains("another node with the server id");

    play(ann, room, SECOND);
    assertThat(hostOf(room)).isEqualTo(original);
  }

  @Test
  void aRestartAfterACrashWaitsForNoLease() {
    Host crashed = cluster.host(3);
    crashed.kill();
    long began = events.nanos();

    crashed.start();

    assertThat(Duration.ofNanos(events.nanos() - began)).isLessThan(Settings.QUICK.heartbeat());
  }

  @Test
  void aMgrWithAWrongSecretRefusesToStart() {
    Host stranger =
        cluster.add(
            new Host.Identity(5, Roles.MGR, List.of(1, 2), "the secret of some other cluster"));

    assertThat(stranger.tryStart()).get().asString().contains("another cluster.secret");
  }

  @Test
  void aNodeThatCannotReadARecordPassesItOnAndItsKeyMakesNoSecondRoom() {
    Host third = cluster.add(new Host.Identity(5, Roles.GAME, List.of(1, 2), Cluster.SECRET));
    Client ann = logIn("ann", gate);
    String room = enterWorld(ann);
    Host unable = otherGameNode(hostOf(room));
    unable.process().unreadableJournal.begin();
    hostOf(room).kill();
    events.run(SECOND);
    CompletableFuture<Reply> visit = askToVisit(logIn("bob", gate));
    events.run(SECOND);

    third.start();

    assertThat(await(visit, Duration.ofSeconds(10)).asText()).isEqualTo(room);
    play(ann, room, Duration.ofSeconds(10));
    assertThat(hostOf(room)).isEqualTo(third);
  }

  @Test
  void aStuckReplayHoldsUpNoLaterFailover() {
    Client ann = logIn("ann", gate);
    String room = create(ann, TestGame.DUEL);
    Host first = hostOf(room);
    Host survivor = otherGameNode(first);
    Runnable unstick = survivor.process().stuckReplays.begin();
    first.kill();
    events.run(SECOND);
    unstick.run(); // Only the replay that has begun stays stuck.
    first.start();
    Client bob = logIn("bob", gate);
    String second = create(bob, TestGame.DUEL);
    if (!hostOf(second).equals(first)) {
      survivor.move(second, OptionalInt.of(first.number));
      within(SECOND, "the room moves", () -> first.rooms().contains(second));
    }

    first.kill();
    play(bob, second, FAILOVER);

    assertThat(survivor.rooms()).containsExactly(second);
  }
}
