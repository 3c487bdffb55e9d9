package dev.tactus.bench;

import static java.util.Objects.requireNonNull;

import dev.tactus.bench.load.SocketPlayers;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The CPU that recording adds to a node with 100 arena rooms of 10. */
final class Recording implements Benchmark {
  private static final int PLAYERS = 100 * Arena.PLAYERS;
  private static final Duration SETTLE = Duration.ofMillis(500);
  private static final Duration WINDOW = Duration.ofSeconds(3);

  @Override
  public String name() {
    return "recording";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server on = lab.node();
    Server off = lab.node("plugins.recorder.enabled=false");
    try (SocketPlayers recorded = playersOf(on);
        SocketPlayers unrecorded = playersOf(off)) {
      Map<String, Samples> cpu =
          new Rounds(8, 7)
              .alternate(
                  Map.of(
                      "on",
                      () -> percentOfACore(on, recorded),
                      "off",
                      () -> percentOfACore(off, unrecorded)));
      Samples with = requireNonNull(cpu.get("on"));
      Samples without = requireNonNull(cpu.get("off"));
      return List.of(
          new Figure("CPU of one core, recording", with, "%.1f%%"),
          new Figure("CPU of one core, not recording", without, "%.1f%%"),
          new Figure("Recording over not", with.over(without), "%.2fx").under(1.15));
    } finally {
      on.setFrozen(false);
      off.setFrozen(false);
    }
  }

  /** A node is frozen between its windows, since the cores can't carry two and their players. */
  private static double percentOfACore(Server node, SocketPlayers players)
      throws IOException, InterruptedException {
    node.setFrozen(false);
    players.setSending(true);
    Thread.sleep(SETTLE.toMillis());
    Mark before = new Mark(node, players);
    Thread.sleep(WINDOW.toMillis());
    double percent = new Mark(node, players).percentSince(before);
    players.setSending(false);
    node.setFrozen(true);
    return percent;
  }

  private static SocketPlayers playersOf(Server node) throws IOException, InterruptedException {
    SocketPlayers players =
        new SocketPlayers(node.port(), PLAYERS, Arena.KIND, Arena.STEER, Arena.STEERING);
    node.setFrozen(true);
    return players;
  }

  private record Mark(long cpuNanos, long pushes) {
    Mark(Server node, SocketPlayers players) throws IOException {
      this(node.cpuTime().toNanos(), players.pushes());
    }

    /** Scaled to the full work, so that a node gains nothing by missing ticks. */
    double percentSince(Mark before) {
      double secondsOfPlay = (double) (pushes - before.pushes) / (Arena.HERTZ * PLAYERS);
      return 100 * (double) (cpuNanos - before.cpuNanos) / 1e9 / secondsOfPlay;
    }
  }
}
