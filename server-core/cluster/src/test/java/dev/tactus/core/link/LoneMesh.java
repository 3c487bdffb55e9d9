package dev.tactus.core.link;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.value.Entropy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A mesh with no links, on a test's clock. */
final class LoneMesh {
  private LoneMesh() {}

  static Mesh on(Simulation clock, String... settings) {
    Conf conf = new ConfReader(Path.of(""), Map.of()).parse("", "test", List.of(settings));
    return new Mesh(conf, clock, new LocalStatus(conf, new Entropy(new Random(0))), clock);
  }
}
