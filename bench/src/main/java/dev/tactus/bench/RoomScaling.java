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

  RoomScaling() {
    this(150, new Rounds(0, 3), Duration.ofSeconds(10), Duration.ofSeconds(2));
  }

  @Override
  public String name() {
    return "scale-rooms";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    Growth<Long> heap = Growth.ofHeap(node, rooms, size -> heapWith(node, size));
    cpuWith(node, rooms, warmUp);
    Growth<Double> cpu = Growth.upTo(rooms, rounds, size -> cpuWith(node, size, window));
    return List.of(
        cpu.figure("CPU at ten times the rooms", Double::doubleValue),
        heap.figure("Heap at ten times the rooms", Long::doubleValue));
  }

  private long heapWith(Server node, int size) throws IOException, InterruptedException {
    try (ArenaPlay play = new ArenaPlay(node, size)) {
      play.watch(window);
      long heap = node.liveHeapBytes();
      play.end();
      return heap;
    }
  }

  private static double cpuWith(Server node, int size, Duration time)
      throws IOException, InterruptedException {
    try (ArenaPlay play = new ArenaPlay(node, size)) {
      double cpu = play.watch(time).cpuOfACore();
      play.end();
      return cpu;
    }
  }
}
