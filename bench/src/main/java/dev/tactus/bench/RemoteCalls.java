package dev.tactus.bench;

import static java.util.Objects.requireNonNull;

import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.EchoCaller;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.LocalCluster;
import dev.tactus.bench.rig.Samples;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Calls from a service on one node to a service on another, beside one node's requests. */
final class RemoteCalls implements Benchmark {
  private static final int CALLING = 1;
  private static final int CALLED = 2;

  @Override
  public String name() {
    return "far-calls";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    try (LocalCluster cluster = lab.cluster()) {
      cluster.add(CALLING, "mgr, gate, login").add(CALLED, "game").start(CALLING, CALLED);
      Map<String, Samples> rates =
          Requests.ROUNDS.alternate(
              Map.of(
                  "far",
                  () -> callsPerSecond(cluster.node(CALLING).port()),
                  "local",
                  Requests.against(lab.node().port())));
      Samples far = requireNonNull(rates.get("far"));
      Samples local = requireNonNull(rates.get("local"));
      return List.of(
          new Figure("Calls between two nodes", far, "%,.0f/s"),
          new Figure("Requests to one node", local, "%,.0f/s"),
          new Figure("Calls over requests", far.over(local), "%.2fx").atLeast(1.0 / 3));
    }
  }

  private static double callsPerSecond(int port) throws IOException {
    try (Caller caller = new Caller(port)) {
      return caller.call(EchoCaller.TYPE, CALLING, Requests.TRIAL.toMillis()).asDouble();
    }
  }
}
