package dev.tactus.bench;

import dev.tactus.bench.load.Observer;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The most arena players on TCP that one node holds with 99% of its ticks on time. */
record Capacity(SteppedSearch rooms, Duration warmUp, Duration window) implements Benchmark {
  private static final double ON_TIME = 0.99;

  /**
   * Below this share of the expected traffic, the node wasn't under the full load and the result
   * doesn't count.
   */
  private static final double TRAFFIC = 0.97;

  Capacity() {
    this(new SteppedSearch(150, 1500), Duration.ofSeconds(12), Duration.ofSeconds(5));
  }

  @Override
  public String name() {
    return "capacity";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Samples ours = mostPlayers(lab.node());
    Optional<Path> other = lab.otherVersion();
    Samples theirs =
        other.isPresent() ? mostPlayers(lab.nodeOf(other.get())) : new Samples(List.of());
    return List.of(
        new Figure("Arena players with 99% of ticks on time", ours, "%,.0f"),
        new Figure("The same on the other version", theirs, "%,.0f"),
        new Figure("Players, this version over the other", ours.over(theirs), "%.2fx").atLeast(2));
  }

  /** Stops the node afterwards, so that it costs the next one nothing. */
  private Samples mostPlayers(Server node) throws IOException, InterruptedException {
    holds(node, rooms.first(), warmUp);
    int most = rooms.greatest(size -> holds(node, size, window));
    node.kill();
    if (most == 0) {
      throw new IOException("a node held no room at all");
    }
    return Samples.of(Arena.PLAYERS * most);
  }

  private static boolean holds(Server node, int rooms, Duration time)
      throws IOException, InterruptedException {
    // A room that was filled again and again would reach the end of its match during the search.
    new Observer(node.port()).await("the last step's rooms to close", now -> now.rooms() == 0);
    try (ArenaPlay play = new ArenaPlay(node, rooms)) {
      ArenaPlay.Stretch stretch = play.watch(time);
      play.end();
      System.err.printf(
          Locale.ROOT,
          "  %,d players: %.1f%% of ticks on time, %.1f%% of the traffic%n",
          rooms * Arena.PLAYERS,
          100 * stretch.onTime(),
          100 * stretch.traffic());
      return stretch.onTime() >= ON_TIME && stretch.traffic() >= TRAFFIC;
    }
  }
}
