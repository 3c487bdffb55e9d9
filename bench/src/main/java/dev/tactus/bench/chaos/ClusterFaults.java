package dev.tactus.bench.chaos;

import dev.tactus.bench.chaos.LongFault.Outcome;
import dev.tactus.bench.plugin.Faulty;
import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.time.Duration;

/** The long faults of a cluster. */
final class ClusterFaults {
  private ClusterFaults() {}

  private static GameCluster cluster(Lab lab) throws IOException {
    return new GameCluster(lab.cluster("--appendfsync", "always")).start();
  }

  /** No node that has met the match survives, and nor does its disk. */
  static Outcome killer(Lab lab, long seed) throws IOException, InterruptedException {
    GameCluster cluster = cluster(lab);
    try (Trial trial = new Trial(lab, cluster, seed)) {
      trial.startPlay();
      FaultyMatch killer = FaultyMatch.create(cluster, false);
      killer.ask(Faulty.HALT_SOON, true);
      trial.awaitContainment(killer);
      return trial.finish(Faulty.EXIT_STATUS);
    }
  }

  static Outcome freeze(Lab lab, long seed) throws IOException, InterruptedException {
    GameCluster cluster = cluster(lab);
    try (Trial trial = new Trial(lab, cluster, seed)) {
      trial.startPlay();
      trial.freeze(cluster.processes().node(Fault.Victim.FIRST_GAME.id), Duration.ofSeconds(20));
      return trial.finish();
    }
  }

  static Outcome redisAway(Lab lab, long seed) throws IOException, InterruptedException {
    long seconds = Long.parseLong(System.getenv().getOrDefault("CHAOS_REDIS_SECONDS", "60"));
    GameCluster cluster = cluster(lab);
    try (Trial trial = new Trial(lab, cluster, seed)) {
      trial.startPlay();
      cluster.processes().redis().kill();
      Thread.sleep(Duration.ofSeconds(seconds).toMillis());
      cluster.processes().restartRedis();
      return trial.finish();
    }
  }
}
