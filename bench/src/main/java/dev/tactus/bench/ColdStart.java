package dev.tactus.bench;

import dev.tactus.bench.load.RelayLoad;
import dev.tactus.bench.load.RoomProtocol;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The load of {@code ws-rooms} on a node that has only just become ready.
 *
 * @param busyThreads how many threads spin meanwhile, as other work on the machine would
 */
record ColdStart(String name, int busyThreads) implements Benchmark {
  private static final Duration WINDOW = Duration.ofSeconds(35);
  private static final Duration BETWEEN_READINGS = Duration.ofMillis(500);

  @Override
  public List<Figure> run(Lab lab) throws IOException {
    Server node = lab.node();
    ExecutorService otherWork = Executors.newCachedThreadPool();
    try {
      for (int i = 0; i < busyThreads; i++) {
        otherWork.execute(ColdStart::spin);
      }
      return play(node);
    } finally {
      otherWork.shutdownNow();
    }
  }

  private static List<Figure> play(Server node) throws IOException {
    long began = System.nanoTime();
    Duration cpuAtReady = node.cpuTime();
    try (RelayLoad players =
        new RelayLoad(RoomProtocol.TACTUS, node.webPort(), WebSocketRooms.PLAYERS)) {
      double secondsToSeat = (double) (System.nanoTime() - began) / 1e9;
      long resident = 0;
      do {
        players.play(BETWEEN_READINGS);
        resident = Math.max(resident, node.residentBytes());
      } while (System.nanoTime() - began < WINDOW.toNanos());
      double delivered = players.shareDelivered();
      double cpuSeconds = (double) node.cpuTime().minus(cpuAtReady).toMillis() / 1e3;
      players.checkAllServed();
      return List.of(
          new Figure(
                  "Broadcasts delivered in the first 35 s", Samples.of(100 * delivered), "%.1f%%")
              .atLeast(99),
          new Figure("Highest RSS", Samples.of((double) resident / (1 << 20)), "%.0f MiB")
              .under(205),
          new Figure("Time to seat 1,000 new players", Samples.of(secondsToSeat), "%.1f s"),
          new Figure("CPU time in those 35 s", Samples.of(cpuSeconds), "%.1f s"));
    }
  }

  private static void spin() {
    while (!Thread.currentThread().isInterrupted()) {
      Thread.onSpinWait();
    }
  }
}
