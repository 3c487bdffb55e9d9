package dev.tactus.bench;

import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Another server, run once for each number of threads, so that Tactus is compared with its best.
 */
record Competitor(String name, Map<Integer, Server> byThreads) {
  /** Starts the other server with this many threads. */
  interface Starter {
    Server start(int threads) throws IOException;
  }

  /** With 1, 2, 4... threads, up to the number of cores. */
  static Competitor start(String name, Starter starter) throws IOException {
    Map<Integer, Server> servers = new LinkedHashMap<>();
    for (int threads = 1; threads <= Runtime.getRuntime().availableProcessors(); threads *= 2) {
      servers.put(threads, starter.start(threads));
    }
    return new Competitor(name, servers);
  }

  /** One that isn't on this machine, whose ratio the table shows as skipped. */
  static Competitor absent(String name) {
    return new Competitor(name, Map.of());
  }

  /**
   * Each one's rate, and then the ratio of Tactus's to the other server's best, which must reach
   * {@code target}.
   */
  List<Figure> race(
      String work,
      Rounds rounds,
      Rounds.Trial tactus,
      IntFunction<Rounds.Trial> atPort,
      double target)
      throws IOException, InterruptedException {
    Map<String, Rounds.Trial> trials = new LinkedHashMap<>();
    trials.put("Tactus", tactus);
    byThreads.forEach(
        (threads, server) ->
            trials.put(name + ", threads: " + threads, atPort.apply(server.port())));

    List<Figure> figures = new ArrayList<>();
    rounds
        .alternate(trials)
        .forEach((server, rate) -> figures.add(new Figure(work + ": " + server, rate, "%,.0f/s")));
    Samples best =
        figures.stream()
            .skip(1)
            .map(Figure::samples)
            .max(Comparator.comparingDouble(Samples::median))
            .orElse(new Samples(List.of()));
    Samples ratio = figures.get(0).samples().over(best);
    figures.add(
        new Figure(work + ": Tactus over the best " + name, ratio, "%.2fx").atLeast(target));
    return figures;
  }
}
