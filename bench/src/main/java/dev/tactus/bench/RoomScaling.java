package dev.tactus.bench;

import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Whether ten times the arena rooms take no more than ten times the CPU and the heap. */
record RoomScaling(int rooms, Rounds rounds, Duration warmUp, Duration window)
    implements Benchmark {
  private record Cost(double cpu, long heap) {}

  RoomScaling() {
    this(150, new Rounds(0, 3), Duration.ofSeconds(12), Duration.ofSeconds(2));
  }

  @Override
  public String name() {
    return "scale-rooms";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    costOf(node, rooms, warmUp);
    Growth<Cost> growth = Growth.upTo(rooms, rounds, size -> costOf(node, size, window));
    return List.of(
        growth.figure("CPU at ten times the rooms", Cost::cpu),
        growth.figure("Heap at ten times the rooms", Cost::heap));
  }

  private static Cost costOf(Server node, int rooms, Duration time)
      throws IOException, InterruptedException {
    long heapBefore = node.liveHeapBytes();
    try (ArenaPlay play = new ArenaPlay(node, rooms)) {
      Cost cost = new Cost(play.watch(time).cpuOfACore(), node.liveHeapBytes() - heapBefore);
      play.end();
      return cost;
    }
  }
}
