package dev.tactus.bench;

import static java.util.Objects.requireNonNull;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.peer.PekkoActors;
import dev.tactus.bench.plugin.Crowd;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The live heap that a node gains for each service that has one handler and nothing to do. */
final class IdleService implements Benchmark {
  private static final int SERVICES_A_ROUND = 20_000;
  private static final int SERVICES_A_REQUEST = 500;

  @Override
  public String name() {
    return "idle-service";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Server node = lab.node();
    Server pekko = lab.peer(PekkoActors.class, Runtime.getRuntime().availableProcessors());
    Map<String, Samples> bytes =
        new Rounds(1, 5)
            .alternate(
                Map.of("ours", () -> bytesForEach(node), "theirs", () -> bytesForEach(pekko)));
    Samples ours = requireNonNull(bytes.get("ours"));
    Samples theirs = requireNonNull(bytes.get("theirs"));
    return List.of(
        new Figure("Heap for each idle service", ours, "%,.0f B").under(1024),
        new Figure("The same for a Pekko actor", theirs, "%,.0f B"),
        new Figure("Heap, Tactus over Pekko", ours.over(theirs), "%.2fx").under(1));
  }

  private static double bytesForEach(Server node) throws IOException, InterruptedException {
    long before = node.liveHeapBytes();
    try (Caller caller = new Caller(node.port())) {
      for (int launched = 0; launched < SERVICES_A_ROUND; launched += SERVICES_A_REQUEST) {
        int answered = caller.call(Crowd.TYPE, Crowd.GROW, SERVICES_A_REQUEST).asInt();
        if (answered != SERVICES_A_REQUEST) {
          throw new IOException(answered + " of " + SERVICES_A_REQUEST + " services answered");
        }
      }
    }
    return (double) (node.liveHeapBytes() - before) / SERVICES_A_ROUND;
  }
}
