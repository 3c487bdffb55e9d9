package dev.tactus.bench;

import dev.tactus.bench.load.RoomLoad;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import dev.tactus.core.boot.Node;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** How fast arena matches replay, and how soon a node with 1,000 of them serves again. */
final class Recovering implements Benchmark {
  private static final int ROOMS = 1000;
  private static final Duration PLAY = Duration.ofSeconds(30);
  private static final int REPLAYS_A_ROUND = 40;

  @Override
  public String name() {
    return "recovery";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Path played = lab.newFolder();
    try (Node node = lab.embeddedNode("data_dir=" + played);
        RoomLoad load = new RoomLoad(node, ROOMS * Arena.PLAYERS)) {
      load.play(Arena.KIND, Arena.STEER, Arena.STEERING);
      Thread.sleep(PLAY.toMillis());
      load.pushes();
    }
    Samples speed;
    try (Node idle = lab.embeddedNode();
        Stream<Path> records = Files.list(played.resolve("records"))) {
      Iterator<Path> files = records.filter(Files::isRegularFile).iterator();
      speed = new Rounds(2, 5).repeat(() -> timesFaster(idle, files));
    }
    Samples seconds = new Rounds(0, 3).repeat(() -> secondsToReady(lab, played));
    return List.of(
        new Figure("Replay over real time", speed, "%,.0fx").atLeast(300),
        new Figure("Time to ready with 1,000 matches", seconds, "%.1f s").under(10));
  }

  private static double timesFaster(Node node, Iterator<Path> files) throws IOException {
    long matchNanos = 0;
    long began = System.nanoTime();
    for (int i = 0; i < REPLAYS_A_ROUND; i++) {
      try (MatchRecord record = new MatchRecord(new RecordFile(files.next()))) {
        matchNanos +=
            new Verifier(record, node.kinds().kindOf(record.opening()))
                .run(bytes -> {})
                .matchTime()
                .toNanos();
      } catch (Divergence divergence) {
        throw new IOException(divergence);
      }
    }
    return (double) matchNanos / (double) (System.nanoTime() - began);
  }

  private static double secondsToReady(Lab lab, Path played) throws IOException {
    Path copy = lab.newFolder().resolve("data");
    try (Stream<Path> files = Files.walk(played)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(played.relativize(file)));
      }
    }
    Server node = lab.node("data_dir=" + copy);
    node.close();
    if (!node.log().contains("Recovered " + ROOMS + " of " + ROOMS)) {
      throw new IOException("not every match was recovered");
    }
    return node.timeToReady().toNanos() / 1e9;
  }
}
