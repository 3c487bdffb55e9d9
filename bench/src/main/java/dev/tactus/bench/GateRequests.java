package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The work of {@link Requests}, beside skynet's gate with Lua agents that parse nothing. */
final class GateRequests implements Benchmark {
  private static final int CONNECTIONS = 64;
  private static final Duration TRIAL = Duration.ofMillis(300);
  private static final Rounds ROUNDS = new Rounds(20, 11);

  @Override
  public String name() {
    return "gate";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    int node = lab.node().port();
    Competitor skynet =
        lab.skynet().isPresent()
            ? Competitor.start("skynet", lab::skynetGate)
            : Competitor.absent("skynet");
    List<Figure> figures = new ArrayList<>(race(node, skynet, 16, 4));
    figures.addAll(race(node, skynet, 1, 1.2));
    return figures;
  }

  private static List<Figure> race(int node, Competitor skynet, int inFlight, double target)
      throws IOException, InterruptedException {
    EchoLoad ours = new EchoLoad(CONNECTIONS, inFlight);
    EchoLoad theirs = new EchoLoad(CONNECTIONS, inFlight, EchoLoad.Dialect.MIRRORED);
    return skynet.race(
        inFlight + " in flight",
        ROUNDS,
        () -> ours.repliesPerSecond(node, TRIAL),
        port -> () -> theirs.repliesPerSecond(port, TRIAL),
        target);
  }
}
