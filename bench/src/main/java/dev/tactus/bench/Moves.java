package dev.tactus.bench;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.load.SocketPlayers;
import dev.tactus.bench.plugin.Drainer;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How long 100 arena rooms stand still when their node drains, and when it is killed. Each is
 * measured with a target that has just started, and with one that has run these rooms before.
 */
final class Moves implements Benchmark {
  private static final int ROOMS = 100;
  private static final int GATE = 1;
  private static final int FIRST = 2;
  private static final int SECOND = 3;
  private static final String PATIENT = "limits.request_timeout=60s";
  private static final int WARMING_DRAINS = 5;
  private static final int COUNTED_DRAINS = 5;

  /** Longer than the arena's 5 s between snapshots, and than an empty room lasts. */
  private static final Duration PLAY = Duration.ofSeconds(6);

  /** Patches that were on their way have arrived by then. */
  private static final Duration SETTLE_TIME = Duration.ofSeconds(1);

  @Override
  public String name() {
    return "moves";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    try (LocalCluster cluster = lab.cluster()) {
      cluster
          .add(GATE, "mgr, gate, login", PATIENT)
          .add(FIRST, "game", PATIENT)
          .add(SECOND, "game", PATIENT)
          .start(GATE, FIRST);
      int port = cluster.node(GATE).port();
      List<Double> drains = new ArrayList<>();
      try (SocketPlayers players = play(port)) {
        cluster.start(SECOND);
        Thread.sleep(PLAY.toMillis());
        for (int round = 0; round < WARMING_DRAINS + COUNTED_DRAINS; round++) {
          drains.add(drain(port, round % 2 == 0 ? FIRST : SECOND, players));
        }
        players.logOut();
        Thread.sleep(PLAY.toMillis());
      }
      // An arena match lasts 2 minutes, which the drains may nearly use up.
      try (SocketPlayers players = play(port)) {
        drain(port, SECOND, players);
        Thread.sleep(PLAY.toMillis());
        double warm = kill(cluster.node(FIRST), players);
        cluster.start(FIRST);
        Thread.sleep(PLAY.toMillis());
        double cold = kill(cluster.node(SECOND), players);
        return List.of(
            millis(
                    "Pause of a planned move, 99th percentile",
                    drains.subList(WARMING_DRAINS, drains.size()))
                .under(100),
            millis("The same, to a node that has just started", drains.subList(0, 1)).under(250),
            millis("Until all 100 rooms of a killed node play again", List.of(warm)).under(1000),
            millis("The same, on a node that has just started", List.of(cold)).under(1000));
      }
    }
  }

  private static SocketPlayers play(int port) throws IOException {
    SocketPlayers players =
        new SocketPlayers(port, ROOMS * Arena.PLAYERS, Arena.KIND, Arena.STEER, Arena.STEERING);
    players.setSending(true);
    return players;
  }

  private static Figure millis(String name, List<Double> values) {
    return new Figure(name, new Samples(values), "%,.0f ms");
  }

  private static double drain(int port, int node, SocketPlayers players)
      throws IOException, InterruptedException {
    players.takeLongestWaits();
    try (Caller caller = new Caller(port)) {
      int left = caller.call(Drainer.TYPE, node, true).asInt();
      if (left > 0) {
        throw new IOException(left + " rooms have not moved");
      }
      caller.call(Drainer.TYPE, node, false);
    }
    double wait = waitOf(players, 0.99);
    players.pushes(); // A planned move refuses no input.
    return wait;
  }

  private static double kill(Server owner, SocketPlayers players)
      throws IOException, InterruptedException {
    players.takeLongestWaits();
    owner.kill();
    return waitOf(players, 1);
  }

  /** The longest wait for a patch that this share of the players didn't exceed. */
  private static double waitOf(SocketPlayers players, double share)
      throws IOException, InterruptedException {
    Thread.sleep(SETTLE_TIME.toMillis());
    List<Double> waits = players.takeLongestWaits().stream().sorted().toList();
    return waits.get((int) Math.ceil(share * waits.size()) - 1);
  }
}
