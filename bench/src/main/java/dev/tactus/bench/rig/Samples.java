package dev.tactus.bench.rig;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A figure's value in each round, in order. There are none if it was skipped. */
public record Samples(List<Double> values) {
  public Samples {
    values = List.copyOf(values);
  }

  /** A figure that was measured once. */
  public static Samples of(double value) {
    return new Samples(List.of(value));
  }

  public boolean isSkipped() {
    return values.isEmpty();
  }

  public double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  public double min() {
    return Collections.min(values);
  }

  public double max() {
    return Collections.max(values);
  }

  /** The ratio within each round, which cancels the noise that both sides met there. */
  public Samples over(Samples other) {
    return new Samples(
        IntStream.range(0, Math.min(values.size(), other.values.size()))
            .mapToObj(round -> values.get(round) / other.values.get(round))
            .toList());
  }
}
