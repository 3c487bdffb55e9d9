package dev.tactus.bench;

import com.sun.management.ThreadMXBean;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.load.Observer;
import dev.tactus.bench.plugin.Sprint;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Server;
import dev.tactus.core.boot.Node;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Verifier;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Whether a match of ten times the length takes no more than ten times as much to keep and replay.
 */
record RecordScaling(int ticks, Rounds rounds) implements Benchmark {
  private record Cost(long nanos, long allocatedBytes, long fileBytes) {}

  RecordScaling() {
    this(15_000, new Rounds(50, 51));
  }

  @Override
  public String name() {
    return "scale-record";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Path brief = play(lab, ticks / Growth.FACTOR);
    Path whole = play(lab, ticks);
    try (Node idle = lab.embeddedNode()) {
      Growth<Cost> growth =
          Growth.upTo(ticks, rounds, size -> replay(idle, size == ticks ? whole : brief, size));
      return List.of(
          growth.figure("Time to replay ten times the ticks", Cost::nanos),
          growth.figure("Allocated in that replay", Cost::allocatedBytes),
          growth.figure("Size of its record", Cost::fileBytes));
    }
  }

  private static Path play(Lab lab, int ticks) throws IOException, InterruptedException {
    Path data = lab.newFolder();
    try (Server node = lab.node("data_dir=" + data);
        Caller player = new Caller(node.port())) {
      player.call(1001, 2, Map.of("method", "guest", "device", "benchmark device 0"));
      player.call(1002, 1, Map.of("kind", Sprint.KIND, "options", new Sprint.Options(ticks)));
      new Observer(node.port()).await("the match to end", now -> now.rooms() == 0);
    }
    try (Stream<Path> records = Files.list(data.resolve("records"))) {
      return records
          .filter(Files::isRegularFile)
          .findFirst()
          .orElseThrow(() -> new IOException("the match left no record in " + data));
    }
  }

  private static Cost replay(Node node, Path file, int ticks) throws IOException {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
    long began = System.nanoTime();
    try (MatchRecord record = new MatchRecord(new RecordFile(file))) {
      Verifier.Checked checked =
          new Verifier(record, node.kinds().kindOf(record.opening())).run(bytes -> {});
      if (checked.ticks() < ticks || checked.closing() == null) {
        throw new IOException(file + " is not a whole match of " + ticks + " ticks: " + checked);
      }
    } catch (Divergence divergence) {
      throw new IOException(divergence);
    }
    return new Cost(
        System.nanoTime() - began,
        threads.getCurrentThreadAllocatedBytes() - allocatedBefore,
        Files.size(file));
  }
}
