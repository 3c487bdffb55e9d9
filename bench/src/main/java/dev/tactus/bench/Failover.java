package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.List;

/** How soon the 100 arena rooms of a killed node all play again. */
final class Failover implements Benchmark {
  @Override
  public String name() {
    return "failover";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Samples longest = Handovers.percentile(Handovers.waits(lab, Handovers.End.KILL), 1);
    return List.of(
        new Figure("Until all 100 rooms of a killed node play again", longest, "%,.0f ms")
            .under(2000));
  }
}
