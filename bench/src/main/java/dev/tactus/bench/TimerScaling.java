package dev.tactus.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Alarms;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Whether ten times the timers in one service take no more than ten times the time and the heap.
 */
record TimerScaling(int timers, Rounds rounds) implements Benchmark {
  private record Cost(long nanos, long heap) {}

  TimerScaling() {
    this(1_000_000, new Rounds(2, 5));
  }

  @Override
  public String name() {
    return "scale-timers";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    Growth<Cost> growth = Growth.upTo(timers, rounds, size -> costOf(node, size));
    return List.of(
        new Figure(
            "Time to set and fire a timer",
            growth.atFullSize(cost -> (double) cost.nanos() / timers),
            "%,.0f ns"),
        new Figure(
            "Heap for a timer that is set",
            growth.atFullSize(cost -> (double) cost.heap() / timers),
            "%,.0f B"),
        growth.figure("Time at ten times the timers", Cost::nanos),
        growth.figure("Heap at ten times the timers", Cost::heap));
  }

  private static Cost costOf(Server node, int timers) throws IOException, InterruptedException {
    try (Caller caller = new Caller(node.port())) {
      long heapBefore = node.liveHeapBytes();
      expect(timers, "were set", caller.call(Alarms.TYPE, Alarms.HOLD, timers));
      long heap = node.liveHeapBytes() - heapBefore;
      expect(timers, "were cancelled", caller.call(Alarms.TYPE, Alarms.RELEASE, Map.of()));

      long began = System.nanoTime();
      expect(timers, "waited their time", caller.call(Alarms.TYPE, Alarms.RING, timers));
      return new Cost(System.nanoTime() - began, heap);
    }
  }

  private static void expect(int timers, String what, JsonNode count) throws IOException {
    if (count.asInt() != timers) {
      throw new IOException(count + " of " + timers + " timers " + what);
    }
  }
}
