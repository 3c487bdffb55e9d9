package dev.tactus.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildFolderTest {
  private static final byte[] CODE = {1, 2, 3};

  @TempDir Path home;
  private BuildFolder builds;
  private String hash;

  @BeforeEach
  void keepAJar() throws IOException {
    Conf conf = new ConfReader(home, Map.of()).read(null, List.of());
    builds = new BuildFolder(new Installation(home, conf, new SimpleMeterRegistry(), true));
    hash = builds.keep(CODE, BuildFolder.JAR);
  }

  @Test
  void aJarThatHasChangedIsNotFound() throws IOException {
    Files.write(builds.find(hash, BuildFolder.JAR).orElseThrow(), new byte[] {1, 2, 4});
    assertThat(builds.find(hash, BuildFolder.JAR)).isEmpty();
  }

  @Test
  void aRecordsHashIsNeverAPath() throws IOException {
    Files.write(home.resolve("data/outside.jar"), CODE);
    assertThat(builds.has(hash, BuildFolder.JAR)).isTrue();
    assertThat(builds.has("../outside", BuildFolder.JAR)).isFalse();
    assertThat(builds.find("../outside", BuildFolder.JAR)).isEmpty();
  }
}
