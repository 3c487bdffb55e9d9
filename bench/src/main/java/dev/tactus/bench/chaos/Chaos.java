package dev.tactus.bench.chaos;

import dev.tactus.bench.rig.Lab;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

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
    SplittableRandom random = new SplittableRandom(seed);
    try (GameCluster cluster = new GameCluster(lab.cluster("--appendfsync", "always"));
        Bots bots = new Bots(cluster.start(HEARTBEAT), random)) {
      bots.addShort(BOTS);
      await("every bot to play", bots.haveAllMoved());
      List<Fault> plan = new ArrayList<>(faults);
      Collections.shuffle(plan, new Random(seed));
      for (Fault fault : plan) {
        Thread.sleep(random.nextInt(LONGEST_WAIT_MILLIS));
        int absence = fault.blow().leastMillis + random.nextInt(2 * LONGEST_WAIT_MILLIS);
        System.err.printf("%s %s, for %d ms%n", fault.blow(), fault.victim(), absence);
        fault.strike(cluster.processes(), Duration.ofMillis(absence));
        await("every bot to play after " + fault, bots.haveAllMoved());
      }
      await("the bots to leave", bots.dismiss());
      return new Audit(cluster).of(bots.all());
    } catch (IOException failure) {
      throw new IOException("With seed " + seed + ", " + failure.getMessage(), failure);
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
