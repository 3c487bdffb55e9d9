package dev.tactus.bench;

import dev.tactus.bench.chaos.Chaos;
import dev.tactus.bench.chaos.Fault;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** Every fault on every process, twice over. {@code CHAOS_SEED} picks the order and the times. */
final class LongChaos implements Benchmark {
  private static final int PASSES = 2;

  @Override
  public String name() {
    return "chaos";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    long seed = Long.parseLong(System.getenv().getOrDefault("CHAOS_SEED", "1"));
    List<Fault> faults =
        Collections.nCopies(PASSES, Fault.all()).stream().flatMap(List::stream).toList();
    Chaos.Outcome outcome = Chaos.run(lab, seed, faults);
    return List.of(
        count("Faults", faults.size()),
        count("Matches, each closed once and verified", outcome.matches()),
        count("Moves, each paid once", (double) outcome.moves()));
  }

  private static Figure count(String what, double count) {
    return new Figure(what, new Samples(List.of(count)), "%,.0f");
  }
}
