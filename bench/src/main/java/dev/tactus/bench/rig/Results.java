package dev.tactus.bench.rig;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The counted rounds of a trial that gives several figures at once. */
public record Results<T>(List<T> rounds) {
  /** Measures once. Rounds are numbered from 0. */
  public interface Trial<T> {
    T measure(int round) throws IOException, InterruptedException;
  }

  public static <T> Results<T> of(Rounds rounds, Trial<T> trial)
      throws IOException, InterruptedException {
    List<T> all = new ArrayList<>();
    for (int round = 0; round < rounds.warmUps() + rounds.counted(); round++) {
      all.add(trial.measure(round));
    }
    return new Results<>(List.copyOf(all.subList(rounds.warmUps(), all.size())));
  }

  public Samples samples(ToDoubleFunction<T> figure) {
    return new Samples(rounds.stream().map(figure::applyAsDouble).toList());
  }
}
