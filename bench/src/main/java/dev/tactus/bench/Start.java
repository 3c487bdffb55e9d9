package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The time from running {@code ./tactus run}, once built, to its line {@code Tactus ready}. */
final class Start implements Benchmark {
  @Override
  public String name() {
    return "start";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Samples seconds = new Rounds(1, 5).repeat(() -> secondsToReady(lab));
    return List.of(new Figure("Time to Tactus ready", seconds, "%.2f s").under(2));
  }

  private static double secondsToReady(Lab lab) throws IOException {
    try (Server node = lab.node()) {
      // Ready counts only if the node then serves.
      new EchoLoad(1, 1).repliesPerSecond(node.port(), Duration.ZERO);
      return node.timeToReady().toNanos() / 1e9;
    }
  }
}
