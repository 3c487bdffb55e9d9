package dev.tactus.bench;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.peer.PekkoActors;
import dev.tactus.bench.plugin.Rally;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;

/** A node and Pekko, each ready to have pairs of its services exchange messages. */
record Rallies(int nodePort, Competitor pekko) {
  private static final int TRIAL_MILLIS = 300;
  private static final Rounds ROUNDS = new Rounds(15, 13);

  static Rallies start(Lab lab) throws IOException {
    return new Rallies(
        lab.node().port(),
        Competitor.start("Pekko", threads -> lab.peer(PekkoActors.class, threads)));
  }

  List<Figure> race(Rally.Stroke stroke, int pairs, double target)
      throws IOException, InterruptedException {
    Rally.Order order = new Rally.Order(stroke, pairs, TRIAL_MILLIS);
    IntFunction<Rounds.Trial> atPort = port -> () -> roundTripsPerSecond(port, order);
    String work = pairs == 1 ? "1 pair" : pairs + " pairs";
    return pekko.race(work, ROUNDS, atPort.apply(nodePort), atPort, target);
  }

  private static double roundTripsPerSecond(int port, Rally.Order order) throws IOException {
    try (Caller caller = new Caller(port)) {
      return caller.call(Rally.TYPE, Rally.PLAY, order).asDouble();
    }
  }
}
