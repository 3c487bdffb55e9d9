package dev.tactus.bench;

import dev.tactus.bench.chaos.RedisFailovers;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.ReplicatedRedis;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Failovers of Redis under play and payments, with Sentinel and with Redis Cluster. */
final class Failovers implements Benchmark {
  @Override
  public String name() {
    return "failovers";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    List<Figure> figures = new ArrayList<>();
    for (ReplicatedRedis.Mode mode : ReplicatedRedis.Mode.values()) {
      RedisFailovers.Outcome outcome = RedisFailovers.run(lab, mode);
      String name = mode == ReplicatedRedis.Mode.SENTINEL ? "Sentinel" : "Redis Cluster";
      figures.add(
          new Figure(
              name + ": from a promotion until all play",
              new Samples(outcome.seconds()),
              "%.1f s"));
      figures.add(
          new Figure(
              name + ": moves, each paid once",
              new Samples(List.of((double) outcome.moves())),
              "%,.0f"));
    }
    return figures;
  }
}
