package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The CPU that a node uses once its clients have gone. A thread that spins shows as 100%. */
final class IdleNode implements Benchmark {
  /** Long, because the OS counts a process's CPU time in steps of 10 ms. */
  private static final Duration WINDOW = Duration.ofSeconds(4);

  @Override
  public String name() {
    return "idle-node";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    // Threads start on demand, and one that never ran can't show that it goes back to sleep.
    new EchoLoad(8, 1).repliesPerSecond(node.port(), Duration.ofMillis(200));
    Samples share = new Rounds(5, 5).repeat(() -> percentOfACore(node));
    return List.of(new Figure("CPU of an idle node, of one core", share, "%.2f%%").under(1));
  }

  private static double percentOfACore(Server node) throws InterruptedException {
    Duration before = node.cpuTime();
    Thread.sleep(WINDOW.toMillis());
    return 100.0 * node.cpuTime().minus(before).toNanos() / WINDOW.toNanos();
  }
}
