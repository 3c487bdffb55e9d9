package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.peer.NettyEcho;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** JSON requests through a plugin's service, beside Netty with Jackson on its event loops. */
final class Requests implements Benchmark {
  private static final EchoLoad LOAD = new EchoLoad(64, 16);

  /** Many short rounds, since a shared machine changes its pace within seconds. */
  static final Duration TRIAL = Duration.ofMillis(400);

  static final Rounds ROUNDS = new Rounds(15, 25);

  @Override
  public String name() {
    return "requests";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Map<String, Rounds.Trial> trials = new LinkedHashMap<>();
    trials.put("Tactus", against(lab.node().port()));
    for (int loops = 1; loops <= Runtime.getRuntime().availableProcessors(); loops *= 2) {
      trials.put(
          "Netty with Jackson, loops: " + loops, against(lab.peer(NettyEcho.class, loops).port()));
    }
    Map<String, Samples> rates = ROUNDS.alternate(trials);

    List<Figure> figures = new ArrayList<>();
    rates.forEach((server, rate) -> figures.add(new Figure(server, rate, "%,.0f/s")));
    Samples ours = figures.get(0).samples();
    Samples best =
        figures.stream()
            .skip(1)
            .map(Figure::samples)
            .max(Comparator.comparingDouble(Samples::median))
            .orElseThrow();
    figures.add(new Figure("Tactus over the best Netty", ours.over(best), "%.2fx").atLeast(0.5));
    return figures;
  }

  static Rounds.Trial against(int port) {
    return () -> LOAD.repliesPerSecond(port, TRIAL);
  }
}
