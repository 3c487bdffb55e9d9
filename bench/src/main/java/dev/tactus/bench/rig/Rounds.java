package dev.tactus.bench.rig;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Repeats a measurement: {@code warmUps} rounds that are thrown away, then {@code counted}. */
public record Rounds(int warmUps, int counted) {
  /** What {@code bench/run --rounds} asked for. */
  private static final int PERCENT = Integer.getInteger("bench.rounds", 100);

  public Rounds {
    warmUps = (int) Math.ceil(warmUps * PERCENT / 100.0);
    counted = (int) Math.ceil(counted * PERCENT / 100.0);
  }

  /** Measures once. */
  public interface Trial {
    double measure() throws IOException, InterruptedException;
  }

  public Samples repeat(Trial trial) throws IOException, InterruptedException {
    return alternate(Map.of("", trial)).values().iterator().next();
  }

  /**
   * Runs each trial once per round. Every other round runs them in reverse, so that drift in the
   * machine's speed favours none.
   */
  public Map<String, Samples> alternate(Map<String, Trial> trials)
      throws IOException, InterruptedException {
    Map<String, List<Double>> values = new LinkedHashMap<>();
    List<Map.Entry<String, Trial>> order = new ArrayList<>(trials.entrySet());
    for (int round = 0; round < warmUps + counted; round++) {
      for (Map.Entry<String, Trial> trial : order) {
        values
            .computeIfAbsent(trial.getKey(), name -> new ArrayList<>())
            .add(trial.getValue().measure());
      }
      Collections.reverse(order);
    }
    Map<String, Samples> samples = new LinkedHashMap<>();
    values.forEach((name, all) -> samples.put(name, new Samples(all.subList(warmUps, all.size()))));
    return samples;
  }
}
