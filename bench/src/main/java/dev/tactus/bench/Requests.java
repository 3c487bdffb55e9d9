package dev.tactus.bench;

import dev.tactus.bench.load.EchoLoad;
import dev.tactus.bench.peer.NettyEcho;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** JSON requests through a plugin's service, beside Netty with Jackson on its event loops. */
final class Requests implements Benchmark {
  private static final EchoLoad LOAD = new EchoLoad(64, 16);

  /** Many short rounds, since a shared machine changes its pace within seconds. */
  static final Duration TRIAL = Duration.ofMillis(400);

  static final Rounds ROUNDS = new Rounds(15, 25);

  @Override
  public String name() {
    return "requests";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Rounds.Trial tactus = against(lab.node().port());
    Competitor netty = Competitor.start("Netty", loops -> lab.peer(NettyEcho.class, loops));
    return netty.race("16 in flight", ROUNDS, tactus, Requests::against, 0.9);
  }

  static Rounds.Trial against(int port) {
    return () -> LOAD.repliesPerSecond(port, TRIAL);
  }
}
