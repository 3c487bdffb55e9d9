package dev.tactus.bench;

import dev.tactus.bench.load.SocketPlayers;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** 100 full arena rooms that go back and forth between two game nodes, as their players see it. */
final class Handovers {
  private static final int ROOMS = 100;
  private static final int ROUNDS = 3;
  private static final int GATE = 1;
  private static final int FIRST = 2;
  private static final int SECOND = 3;

  /** With a start's own time, longer than the arena's 5 s between snapshots. */
  private static final Duration PLAY = Duration.ofSeconds(4);

  /** Patches that were on their way have arrived by then. */
  private static final Duration AFTERMATH = Duration.ofSeconds(1);

  /** How the node with the rooms goes. */
  enum End {
    KILL,
    STOP
  }

  private Handovers() {}

  /**
   * For each round, each player's longest wait for a patch, in milliseconds and in rising order.
   */
  static List<List<Double>> waits(Lab lab, End end) throws IOException, InterruptedException {
    List<List<Double>> rounds = new ArrayList<>();
    try (LocalCluster cluster = lab.cluster()) {
      cluster
          .add(GATE, "mgr, gate, login")
          .add(FIRST, "game")
          .add(SECOND, "game")
          .start(GATE, FIRST);
      try (SocketPlayers players =
          new SocketPlayers(
              cluster.node(GATE).port(),
              ROOMS * Arena.PLAYERS,
              Arena.KIND,
              Arena.STEER,
              Arena.STEERING)) {
        players.setSending(true);
        for (int round = 0; round < ROUNDS; round++) {
          Server owner = cluster.node(round % 2 == 0 ? FIRST : SECOND);
          int heir = round % 2 == 0 ? SECOND : FIRST;
          cluster.start(heir);
          Thread.sleep(PLAY.toMillis());
          rounds.add(endOwner(owner, end, players));
          long moved =
              cluster
                  .node(heir)
                  .log()
                  .lines()
                  .filter(line -> line.contains("comes from node"))
                  .count();
          if (moved < ROOMS) {
            throw new IOException("only " + moved + " rooms have moved");
          }
        }
      }
    }
    return rounds;
  }

  private static List<Double> endOwner(Server owner, End end, SocketPlayers players)
      throws IOException, InterruptedException {
    players.takeLongestWaits();
    if (end == End.KILL) {
      owner.kill();
    } else {
      owner.close();
    }
    Thread.sleep(AFTERMATH.toMillis());
    List<Double> waits = players.takeLongestWaits().stream().sorted().toList();
    if (end == End.STOP) {
      players.pushes(); // A planned move refuses no input.
    }
    return waits;
  }

  /** In each round, the wait that this share of the players didn't exceed. */
  static Samples percentile(List<List<Double>> rounds, double share) {
    return new Samples(
        rounds.stream()
            .map(waits -> waits.get((int) Math.ceil(share * waits.size()) - 1))
            .toList());
  }
}
