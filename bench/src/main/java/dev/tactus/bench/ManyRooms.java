package dev.tactus.bench;

import dev.tactus.bench.load.RoomLoad;
import dev.tactus.bench.plugin.Herd;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.core.boot.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Whether a node that holds 1,000 rooms of 10 players at 20 Hz runs their ticks on time. */
final class ManyRooms implements Benchmark {
  private static final int ROOMS = 1000;
  private static final Duration WINDOW = Duration.ofSeconds(3);

  @Override
  public String name() {
    return "rooms";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    try (Node node = lab.embeddedNode();
        RoomLoad load = new RoomLoad(node, ROOMS * Herd.PLAYERS)) {
      load.play(Herd.KIND, Herd.STEER, List.of("{\"dx\":3,\"dy\":-2}", "{\"dx\":-1,\"dy\":4}"));
      if (Lab.metric(node, "rooms") != ROOMS) {
        throw new IOException("the players sit in " + Lab.metric(node, "rooms") + " rooms");
      }
      Samples share = new Rounds(4, 5).repeat(() -> percentOnTime(node, load));
      return List.of(new Figure("Ticks on time, 1,000 rooms of 10", share, "%.1f%%").atLeast(99));
    }
  }

  /** Measured against the ticks that were due, so one that never ran counts as late. */
  private static double percentOnTime(Node node, RoomLoad load)
      throws IOException, InterruptedException {
    long pushesBefore = load.pushes();
    double before = Lab.metric(node, "room_ticks", "on_time");
    long began = System.nanoTime();
    Thread.sleep(WINDOW.toMillis());
    double onTime = Lab.metric(node, "room_ticks", "on_time") - before;
    double due = (System.nanoTime() - began) / 1e9 * Herd.HERTZ * ROOMS;
    if ((double) (load.pushes() - pushesBefore) < 0.9 * onTime * Herd.PLAYERS) {
      throw new IOException("the players didn't get a patch for each tick");
    }
    return Math.min(100, 100 * onTime / due);
  }
}
