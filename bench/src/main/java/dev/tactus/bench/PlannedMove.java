package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.util.List;

/** How long an arena room stands still while a node that is stopping hands it over. */
final class PlannedMove implements Benchmark {
  @Override
  public String name() {
    return "planned-move";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    List<List<Double>> waits = Handovers.waits(lab, Handovers.End.STOP);
    return List.of(
        new Figure("Pause of a planned move, median", Handovers.percentile(waits, 0.5), "%,.0f ms"),
        new Figure("The same, 99th percentile", Handovers.percentile(waits, 0.99), "%,.0f ms")
            .under(250));
  }
}
