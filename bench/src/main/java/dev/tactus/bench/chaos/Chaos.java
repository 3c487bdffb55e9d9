package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LocalCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Injects faults into a cluster while bots play, and then audits it. The seed fixes the faults'
 * order and times, and the bots' moves.
 */
public final class Chaos {
  private static final int BOTS = 12;
  private static final String HEARTBEAT = "cluster.heartbeat=500ms";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final int LONGEST_WAIT_MILLIS = 700;

  public record Outcome(int matches, long moves) {}

  interface Condition {
    boolean holds() throws IOException;
  }

  private Chaos() {}

  /** Throws, with the seed, if play doesn't go on after a fault or the audit fails. */
  public static Outcome run(Lab lab, long seed, List<Fault> faults)
      throws IOException, InterruptedException {
    try (LocalCluster cluster = lab.cluster("--appendfsync", "always")) {
      List<Fault.Victim> nodes =
          Stream.of(Fault.Victim.values()).filter(one -> one != Fault.Victim.REDIS).toList();
      nodes.forEach(node -> cluster.add(node.id, node.roles, HEARTBEAT));
      cluster.start(nodes.stream().mapToInt(node -> node.id).toArray());
      return new Audit(cluster).of(play(cluster, seed, faults));
    } catch (IOException failure) {
      throw new IOException(
          "The chaos run with seed " + seed + " failed: " + failure.getMessage(), failure);
    }
  }

  private static List<Bot> play(LocalCluster cluster, long seed, List<Fault> faults)
      throws IOException, InterruptedException {
    SplittableRandom random = new SplittableRandom(seed);
    List<Bot> bots =
        IntStream.range(0, BOTS)
            .mapToObj(
                number -> new Bot(number, () -> cluster.node(Fault.Victim.GATE.id), random.split()))
            .toList();
    List<Thread> threads = bots.stream().map(bot -> new Thread(bot, "bot")).toList();
    List<Fault> plan = new ArrayList<>(faults);
    Collections.shuffle(plan, new Random(seed));
    threads.forEach(Thread::start);
    try {
      awaitPlay(bots, "the start");
      for (Fault fault : plan) {
        Thread.sleep(random.nextInt(LONGEST_WAIT_MILLIS));
        int absence = fault.blow().leastMillis + random.nextInt(2 * LONGEST_WAIT_MILLIS);
        System.err.printf("%s %s, for %d ms%n", fault.blow(), fault.victim(), absence);
        fault.strike(cluster, Duration.ofMillis(absence));
        awaitPlay(bots, fault.toString());
      }
    } finally {
      bots.forEach(Bot::dismiss);
    }
    for (Thread thread : threads) {
      thread.join();
    }
    return bots;
  }

  private static void awaitPlay(List<Bot> bots, String after)
      throws IOException, InterruptedException {
    for (Bot bot : bots) {
      long before = bot.moves.get();
      await("every bot to play after " + after, () -> bot.moves.get() > before);
    }
  }

  static void await(String what, Condition condition) throws IOException, InterruptedException {
    long began = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new IOException("it waited in vain for " + what);
      }
      Thread.sleep(10);
    }
  }
}
