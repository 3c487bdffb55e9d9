package dev.tactus.bench;

import dev.tactus.bench.chaos.Chaos;
import dev.tactus.bench.chaos.Fault;
import dev.tactus.bench.chaos.LongFault;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Every short fault on every process, twice over, and each long fault. {@code CHAOS_FAULTS} picks
 * some of them by name, and {@code CHAOS_SEED} the order, the times and the moves.
 */
final class LongChaos implements Benchmark {
  private static final int PASSES = 2;

  /** A fault is mostly waiting, and nothing here is timed. */
  private static final int AT_ONCE = 3;

  private interface Part {
    LongFault.Outcome run(Lab lab, long seed) throws IOException, InterruptedException;
  }

  @Override
  public String name() {
    return "chaos";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    long seed = Long.parseLong(System.getenv().getOrDefault("CHAOS_SEED", "1"));
    Map<String, Part> parts = chosenParts();
    // After a build, each node that starts would otherwise make the launcher's archive of classes.
    lab.node().close();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    Map<String, Future<List<Figure>>> runs = new LinkedHashMap<>();
    parts.forEach(
        (name, part) -> runs.put(name, threads.submit(() -> run(lab.home(), name, part, seed))));
    threads.shutdown();

    List<Figure> figures = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    for (Map.Entry<String, Future<List<Figure>>> run : runs.entrySet()) {
      try {
        figures.addAll(run.getValue().get());
      } catch (ExecutionException failure) {
        failed.add(run.getKey() + ": " + failure.getCause());
      }
    }
    if (!failed.isEmpty()) {
      throw new IOException(
          "The chaos run with seed " + seed + " failed:\n" + String.join("\n", failed));
    }
    return figures;
  }

  private static Map<String, Part> chosenParts() throws IOException {
    Map<String, Part> parts = new LinkedHashMap<>();
    List<Fault> faults =
        Collections.nCopies(PASSES, Fault.all()).stream().flatMap(List::stream).toList();
    parts.put("short", (lab, seed) -> new LongFault.Outcome(Chaos.run(lab, seed, faults), 0));
    for (LongFault fault : LongFault.values()) {
      parts.put(fault.label(), fault::run);
    }
    String chosen = System.getenv().getOrDefault("CHAOS_FAULTS", "").strip();
    if (!chosen.isEmpty()) {
      List<String> names = List.of(chosen.split("[, ]+", -1));
      if (!parts.keySet().containsAll(names)) {
        throw new IOException("CHAOS_FAULTS is " + names + ". Choose from " + parts.keySet() + ".");
      }
      parts.keySet().retainAll(names);
    }
    return parts;
  }

  private static List<Figure> run(Path home, String name, Part part, long seed)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    try (Lab lab = new Lab(home, "chaos-" + name)) {
      LongFault.Outcome outcome = part.run(lab, seed);
      System.err.printf("%s passed after %.0f s%n", name, (System.nanoTime() - began) / 1e9);
      return List.of(
          count(name + ": matches, each closed once and verified", outcome.play().matches()),
          count(name + ": moves, each paid once", (double) outcome.play().moves()),
          count(name + ": processes that died", outcome.deaths()));
    } catch (IOException failure) {
      System.err.printf("%s failed: %s%n", name, failure.getMessage());
      throw failure;
    }
  }

  private static Figure count(String what, double count) {
    return new Figure(what, new Samples(List.of(count)), "%,.0f");
  }
}
