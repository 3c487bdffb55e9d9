package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.load.PacedLoad;
import dev.tactus.bench.load.PacedLoad.Latencies;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** How long a request takes while the node serves half of the most that it can. */
record Latency(Rounds peakRounds, Rounds pacedRounds, Duration trial) implements Benchmark {
  private static final EchoLoad PEAK = new EchoLoad(64, 16);

  Latency() {
    this(new Rounds(10, 5), new Rounds(5, 15), Duration.ofSeconds(1));
  }

  @Override
  public String name() {
    return "latency";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    int port = lab.node().port();
    Samples peak = peakRounds.repeat(() -> PEAK.repliesPerSecond(port, trial));
    PacedLoad half = new PacedLoad(PEAK.connections(), peak.median() / 2);
    Results<Latencies> times = Results.of(pacedRounds, round -> half.run(port, trial));
    return List.of(
        new Figure("Peak rate", peak, "%,.0f/s"),
        new Figure(
            "Latency at half of it, p50", times.samples(all -> all.millisFor(0.5)), "%.2f ms"),
        new Figure("p99", times.samples(all -> all.millisFor(0.99)), "%.2f ms"),
        new Figure("p99.9", times.samples(all -> all.millisFor(0.999)), "%.2f ms"));
  }
}
