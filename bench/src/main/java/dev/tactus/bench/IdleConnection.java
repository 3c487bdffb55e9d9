package dev.tactus.bench;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The live heap that a node gains for each TCP connection that has logged in and gone quiet. */
final class IdleConnection implements Benchmark {
  private static final int CONNECTIONS_A_ROUND = 500;

  private final List<Caller> players = new ArrayList<>();

  @Override
  public String name() {
    return "idle-connection";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    try {
      Samples bytes = new Rounds(1, 5).repeat(() -> bytesForEach(node));
      return List.of(new Figure("Heap for each idle player", bytes, "%,.0f B").under(8192));
    } finally {
      for (Caller player : players) {
        player.close();
      }
    }
  }

  private double bytesForEach(Server node) throws IOException, InterruptedException {
    long before = node.liveHeapBytes();
    for (int i = 0; i < CONNECTIONS_A_ROUND; i++) {
      Caller player = new Caller(node.port());
      players.add(player);
      player.call(
          1001, 2, Map.of("method", "guest", "device", "benchmark device " + players.size()));
    }
    return (double) (node.liveHeapBytes() - before) / CONNECTIONS_A_ROUND;
  }
}
