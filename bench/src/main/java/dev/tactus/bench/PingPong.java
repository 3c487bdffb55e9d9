package dev.tactus.bench;

import dev.tactus.bench.plugin.Rally;
import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Messages to and fro between services, beside Pekko's {@code tell}. */
final class PingPong implements Benchmark {
  @Override
  public String name() {
    return "ping-pong";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Rallies rallies = Rallies.start(lab);
    List<Figure> figures = new ArrayList<>(rallies.race(Rally.Stroke.SEND, 1, 1));
    figures.addAll(rallies.race(Rally.Stroke.SEND, 100, 1.5));
    return figures;
  }
}
