package dev.tactus.bench;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.bench.lossy.Namespace;
import dev.tactus.bench.rig.Lab;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs {@link LossyTrial} in a network namespace, which takes a process of its own. */
final class Lossy implements Benchmark {
  private static final String NAME = "lossy";
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    String figures = Namespace.run(Lossy.class, "tactus.home", "bench.rounds");
    return List.of(JSON.readValue(figures, Figure[].class));
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    // Logback would print every QUIC packet, and would print it among the figures.
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    System.setProperty("io.netty.leakDetection.level", "disabled");
    System.setProperty("io.netty.machineId", "02:00:00:00:00:01"); // No interface here has one.
    try (Lab lab = new Lab(Path.of(System.getProperty("tactus.home")), NAME)) {
      System.out.println(JSON.writeValueAsString(LossyTrial.run(lab)));
    }
  }
}
