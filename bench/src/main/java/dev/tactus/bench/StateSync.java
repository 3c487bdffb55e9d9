package dev.tactus.bench;

import dev.tactus.bench.load.StateLoad;
import dev.tactus.bench.plugin.Fog;
import dev.tactus.bench.plugin.Ships;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cost of keeping a world's players up to date, beside Colyseus with its own schema.
 *
 * @param name also the kind of the rooms
 */
record StateSync(String name, int rooms, int seats, int hertz, Targets targets)
    implements Benchmark {
  /** Bytes for each player and tick, CPU over Colyseus's, and the growth of a record in kB/s. */
  record Targets(double bytes, double cpu, @Nullable Double recordGrowth) {}

  static StateSync ships() {
    return new StateSync(Ships.KIND, 100, Ships.PLAYERS, Ships.HERTZ, new Targets(50, 0.7, null));
  }

  static StateSync fog() {
    return new StateSync(Fog.KIND, 4, Fog.FIGHTERS, Fog.HERTZ, new Targets(205, 0.4, 50.0));
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    int players = rooms * seats;
    BesideColyseus.Seating seating =
        (protocol, port) -> new StateLoad(protocol, port, name, players, hertz);
    try (BesideColyseus servers = new BesideColyseus(lab, rooms, players * hertz, seating)) {
      Results<BesideColyseus.Round> results = servers.play(new Rounds(7, 7));
      Samples ourBytes = results.samples(round -> round.ours().spell().bytesAMessage());
      Samples theirBytes = results.samples(round -> round.theirs().spell().bytesAMessage());
      Samples recorded = Samples.of(servers.recordedBytesASecond() / rooms / 1000);
      Figure growth = new Figure("Growth of a room's record", recorded, "%.1f kB/s");
      servers.checkWithRealClients(name);

      List<Figure> figures = new ArrayList<>();
      figures.add(
          new Figure("Bytes for each player and tick", ourBytes, "%.1f B").under(targets.bytes()));
      figures.add(new Figure("The same on Colyseus", theirBytes, "%.1f B"));
      figures.addAll(BesideColyseus.cpuAndJitter(results, targets.cpu()));
      Double mostGrowth = targets.recordGrowth();
      figures.add(mostGrowth == null ? growth : growth.under(mostGrowth));
      return figures;
    }
  }
}
