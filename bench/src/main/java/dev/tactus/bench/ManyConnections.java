package dev.tactus.bench;

import dev.tactus.bench.load.Lobby;
import dev.tactus.bench.load.Observer;
import dev.tactus.bench.plugin.Probe;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * What 10,000 players who log in at once cost a node, and how that compares with a tenth of them.
 */
record ManyConnections(int count, Rounds rounds) implements Benchmark {
  private static final double MIB = 1 << 20;

  private record Cost(double loginSeconds, double echoSeconds, long cpuNanos, long rss) {}

  ManyConnections() {
    this(10_000, new Rounds(2, 5));
  }

  @Override
  public String name() {
    return "connections";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    Growth<Long> heap = Growth.ofHeap(node, count, size -> heapWith(node, size));
    Growth<Cost> growth = Growth.upTo(count, rounds, size -> costOf(node, size));
    return List.of(
        new Figure(
            String.format(Locale.ROOT, "Time for %,d to connect and log in", count),
            growth.atFullSize(Cost::loginSeconds),
            "%.2f s"),
        new Figure(
            "Time for all to have a request answered",
            growth.atFullSize(Cost::echoSeconds),
            "%.2f s"),
        new Figure(
            "Heap that they hold", heap.atFullSize(bytes -> bytes.doubleValue() / MIB), "%.1f MiB"),
        new Figure(
            "RSS of the process",
            growth.atFullSize(cost -> (double) cost.rss() / MIB),
            "%,.0f MiB"),
        growth.figure("CPU at ten times the connections", Cost::cpuNanos),
        heap.figure("Heap at ten times the connections", Long::doubleValue));
  }

  private static long heapWith(Server node, int size) throws IOException, InterruptedException {
    try (Lobby lobby = new Lobby(node.port(), size)) {
      lobby.logIn();
      lobby.echo();
      long heap = node.liveHeapBytes();
      lobby.logOut();
      return heap;
    }
  }

  private static Cost costOf(Server node, int size) throws IOException, InterruptedException {
    Observer observer = new Observer(node.port());

    try (Lobby lobby = new Lobby(node.port(), size)) {
      Duration cpuBefore = node.cpuTime();
      long began = System.nanoTime();
      lobby.logIn();
      long loggedIn = System.nanoTime();
      lobby.echo();
      long echoed = System.nanoTime();
      Duration cpu = node.cpuTime().minus(cpuBefore);

      Probe.Vitals full = observer.read();
      if (full.players() != size) {
        throw new IOException(full.players() + " of " + size + " players are online");
      }

      lobby.logOut();
      observer.await("the players to leave", now -> now.players() == 0);
      return new Cost(
          (double) (loggedIn - began) / 1e9,
          (double) (echoed - loggedIn) / 1e9,
          cpu.toNanos(),
          full.residentBytes());
    }
  }
}
