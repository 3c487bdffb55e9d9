package dev.tactus.bench;

import dev.tactus.bench.plugin.Rally;
import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.util.List;

/** Calls and replies between services, beside Pekko's {@code ask}. */
final class Calls implements Benchmark {
  @Override
  public String name() {
    return "calls";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    return Rallies.start(lab).race(Rally.Stroke.CALL, 100, 2);
  }
}
