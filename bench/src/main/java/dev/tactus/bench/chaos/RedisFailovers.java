package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.ReplicatedRedis;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Kills or freezes one Redis primary after another while bots play, and then audits the cluster.
 * Each former primary comes back as a replica before the next one goes.
 */
public final class RedisFailovers {
  private static final int BOTS = 12;
  private static final int FAILOVERS = 6;
  private static final int[] NODES = {1, 2, 3, 4};

  /**
   * {@code seconds} has, for each failover, the time from the promotion until all bots had moved.
   */
  public record Outcome(List<Double> seconds, long moves) {}

  private RedisFailovers() {}

  /** Throws if play doesn't go on after a failover, or the audit fails. */
  public static Outcome run(Lab lab, ReplicatedRedis.Mode mode)
      throws IOException, InterruptedException {
    try (ReplicatedRedis redis = new ReplicatedRedis(lab, mode)) {
      LocalCluster cluster = redis.first();
      for (Fault.Victim node : Fault.Victim.values()) {
        if (node != Fault.Victim.REDIS) {
          cluster.add(node.id, node.roles, redis.settings().toArray(String[]::new));
        }
      }
      cluster.start(NODES);
      List<Bot> bots =
          IntStream.range(0, BOTS)
              .mapToObj(
                  number ->
                      new Bot(
                          number,
                          Bot.Game.shortOne(number),
                          () -> cluster.node(Fault.Victim.GATE.id),
                          new SplittableRandom(number)))
              .toList();
      List<Thread> threads = bots.stream().map(bot -> new Thread(bot, "bot")).toList();
      threads.forEach(Thread::start);
      List<Double> seconds = new ArrayList<>();
      try {
        for (int round = 0; round < FAILOVERS; round++) {
          seconds.add(failOver(redis, bots, round));
        }
        awaitPlay(bots);
      } finally {
        bots.forEach(Bot::dismiss);
      }
      for (Thread thread : threads) {
        thread.join();
      }
      // A match lasts less than a failover, so it can be over before its creator has a seat.
      bots.forEach(
          bot -> bot.complaints.removeIf(text -> text.matches(".*\"type\":1002,.*no_room.*")));
      return new Outcome(seconds, new Audit(new GameCluster(cluster)).of(bots).moves());
    }
  }

  private static double failOver(ReplicatedRedis redis, List<Bot> bots, int round)
      throws IOException, InterruptedException {
    Chaos.await("each primary to have its replica", redis::isReadyToFailOver);
    awaitPlay(bots);
    List<LocalCluster> primaries = redis.primariesBesides(List.of());
    LocalCluster victim = primaries.get(round % primaries.size());
    boolean freezes = round % 2 == 1;
    if (freezes) {
      victim.redis().setFrozen(true);
    } else {
      victim.redis().kill();
    }
    Chaos.await(
        "a replica to be promoted",
        () -> redis.primariesBesides(List.of(victim)).size() == primaries.size());
    long promoted = System.nanoTime();
    awaitPlay(bots);
    double seconds = (System.nanoTime() - promoted) / 1e9;
    if (freezes) {
      victim.redis().setFrozen(false);
    } else {
      victim.restartRedis();
    }
    return seconds;
  }

  private static void awaitPlay(List<Bot> bots) throws IOException, InterruptedException {
    List<Long> before = bots.stream().map(bot -> bot.moves.get()).toList();
    Chaos.await(
        "every bot to play",
        () -> IntStream.range(0, BOTS).allMatch(i -> bots.get(i).moves.get() > before.get(i)));
  }
}
