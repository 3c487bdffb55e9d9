package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.util.List;

/** One piece of work to measure. To add one, implement this and list it in {@link Bench}. */
interface Benchmark {
  /** The name that {@code bench/run} takes. */
  String name();

  /** Measures, and throws if an answer was wrong. The lab stops the servers afterwards. */
  List<Figure> run(Lab lab) throws IOException, InterruptedException;
}
