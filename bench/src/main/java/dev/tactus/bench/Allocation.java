package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.load.Observer;
import dev.tactus.bench.plugin.Probe;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The heap that a node allocates for a request, and for a tick of a full arena room. */
record Allocation(int rooms, Rounds rounds, Duration trial) implements Benchmark {
  private static final EchoLoad LOAD = new EchoLoad(64, 16);

  Allocation() {
    this(100, new Rounds(5, 5), Duration.ofMillis(1500));
  }

  @Override
  public String name() {
    return "allocation";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    Samples request = rounds.repeat(() -> bytesForARequest(node.port()));
    try (ArenaPlay play = new ArenaPlay(node, rooms)) {
      Samples tick = rounds.repeat(() -> play.watch(trial).bytesForATick());
      return List.of(
          new Figure("Allocated for a request", request, "%,.0f B"),
          new Figure("Allocated for a tick of an arena room of 10", tick, "%,.0f B").under(8000));
    }
  }

  private double bytesForARequest(int port) throws IOException {
    Observer observer = new Observer(port);
    Probe.Vitals before = observer.read();
    LOAD.repliesPerSecond(port, trial);
    Probe.Vitals after = observer.read();
    return (double) (after.allocatedBytes() - before.allocatedBytes())
        / (double) (after.requests() - before.requests());
  }
}
