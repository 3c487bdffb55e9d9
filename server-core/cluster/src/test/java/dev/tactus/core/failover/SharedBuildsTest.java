package dev.tactus.core.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.build.DeclaredKinds;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.journal.Build;
import dev.tactus.core.link.Signer;
import dev.tactus.core.plugin.BuildFolder;
import dev.tactus.core.plugin.Installation;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.service.Simulation;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedBuildsTest {
  private final Simulation clock = new Simulation();
  private final ClockedDirectory directory = new ClockedDirectory(clock);

  @TempDir Path home;
  private SharedBuilds shared;
  private String small;

  @BeforeEach
  void keepAJar() throws IOException {
    Conf conf = new ConfReader(home, Map.of()).read(null, List.of());
    Installation installation = new Installation(home, conf, new SimpleMeterRegistry(), true);
    DeclaredKinds kinds = new DeclaredKinds(installation);
    small = new BuildFolder(installation).keep(new byte[] {1, 2, 3}, BuildFolder.JAR);
    shared =
        new SharedBuilds(
            new BuildFolder(installation),
            new KindCatalog(new Plugins(installation, kinds, Plugins.Controls.NONE), kinds),
            directory,
            new Signer("secret"),
            clock);
  }

  private void publish(String... jars) throws IOException {
    Build.Builder build = Build.newBuilder();
    List.of(jars).forEach(hash -> build.addPluginsBuilder().setHash(hash));
    shared.publish(build.build());
  }

  @Test
  void tooLargeAJarIsLeftUnreadAndTheRestAreShared() throws IOException {
    String large = "f".repeat(64);
    Path jar = home.resolve("data/builds/" + large + BuildFolder.JAR);
    try (RandomAccessFile sparse = new RandomAccessFile(jar.toFile(), "rw")) {
      sparse.setLength(256 << 20);
    }

    publish(large, small);

    assertThat(directory.file(large + BuildFolder.JAR)).isEmpty();
    assertThat(directory.file(small + BuildFolder.JAR)).isPresent();
  }

  @Test
  void aBuildStaysForThirtyDaysAfterItsLastRenewal() throws IOException {
    publish(small);
    clock.advance(Duration.ofDays(1));
    publish(small);

    clock.advance(Duration.ofDays(30).minusSeconds(1));
    assertThat(directory.file(small + BuildFolder.JAR)).isPresent();
    clock.advance(Duration.ofSeconds(1));
    assertThat(directory.file(small + BuildFolder.JAR)).isEmpty();
  }
}
