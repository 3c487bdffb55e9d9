package dev.tactus.bench.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.bench.plugin.Probe;
import dev.tactus.bench.plugin.Probe.Vitals;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/** Reads a node's {@link Probe}. */
public record Observer(int port) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public Vitals read() throws IOException {
    try (Caller caller = new Caller(port)) {
      return JSON.treeToValue(caller.call(Probe.TYPE, Probe.READ, Map.of()), Vitals.class);
    }
  }

  /** Waits until the node is as {@code wanted}, and throws after a minute. */
  public void await(String what, Predicate<Vitals> wanted)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    for (Vitals now = read(); !wanted.test(now); now = read()) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new IOException("waited in vain for " + what + ": " + now);
      }
      Thread.sleep(100);
    }
  }
}
