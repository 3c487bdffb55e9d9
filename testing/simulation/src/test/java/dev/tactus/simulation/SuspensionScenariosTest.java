package dev.tactus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.game.TestGame;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Trouble that lasts, and that costs a cluster's matches nothing. */
class SuspensionScenariosTest extends Scenario {
  private final Client ann = logIn("ann", gate);
  private final String room = create(ann, TestGame.DUEL);

  private Runnable takeAway(int redis) {
    List<Runnable> heals = cluster.hosts().stream().map(host -> cut(host.number, redis)).toList();
    return () -> heals.forEach(Runnable::run);
  }

  private void awaitPause(boolean isPaused) {
    within(
        Duration.ofSeconds(35),
        "ann's match is paused: " + isPaused,
        () -> ann.seats.isPaused(room) == isPaused);
  }

  @Test
  void movesArePaidAfterTheStoreHasBeenAwayForElevenMinutes() {
    Runnable bringBack = takeAway(Cluster.STORE);
    for (int moves = 0; moves < 6; moves++) {
      play(ann, room, SECOND);
    }
    events.run(Duration.ofMinutes(11));
    bringBack.run();
    events.run(Duration.ofMinutes(1));

    IntStream.rangeClosed(1, 6)
        .forEach(
            move -> cluster.checks.payments.onAcknowledged("reward " + room + " move " + move));
  }

  @Test
  void playersHearThatTheJournalIsAwayAndThatTheMatchGoesOn() {
    Runnable bringBack = takeAway(Cluster.JOURNAL);
    awaitPause(true);
    events.run(Duration.ofMinutes(11));
    bringBack.run();
    awaitPause(false);
    play(ann, room, SECOND);
  }

  @Test
  void aPauseEndsForPlayersWhenAnotherNodeGoesOnWithTheMatch() {
    Host paused = hostOf(room);
    Runnable bringBack = takeAway(Cluster.JOURNAL);
    awaitPause(true);
    paused.kill();
    bringBack.run();
    awaitPause(false);
    play(ann, room, SECOND);
  }

  @Test
  void aMatchThatNoNodeCanRestoreIsPausedForAPlayerAtAnyGate() {
    Runnable mend = otherGameNode(hostOf(room)).process().unreadableJournal.begin();
    hostOf(room).kill();
    awaitPause(true);
    events.run(Duration.ofMinutes(2));
    reconnect(ann, otherGate, SECOND);
    assertThat(ann.roomInfo())
        .hasToString(
            "[{\"room\":\"%s\",\"kind\":\"duel\",\"tick_hertz\":0,\"sync_every\":1}]"
                .formatted(room));
    awaitPause(true);
    mend.run();
    awaitPause(false);
    play(ann, room, SECOND);
  }
}
