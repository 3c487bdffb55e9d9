package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Remembers which jars have been rolled back. Each has a file {@code <data_dir>/rollbacks/<plugin
 * id>}, with the hash of the jar and then that of the older build.
 */
final class Rollbacks {
  private final Path folder;
  private final BuildFolder builds;

  Rollbacks(Installation installation) {
    this.folder = installation.conf().dataDir().resolve("rollbacks");
    this.builds = new BuildFolder(installation);
  }

  /** The jar itself, unless it has been rolled back. */
  PluginSource standInFor(PluginSource jar) {
    Path file = folder.resolve(jar.descriptor().getPluginId());
    try {
      List<String> hashes = Files.exists(file) ? Files.readAllLines(file) : List.of();
      if (hashes.size() != 2 || !hashes.get(0).equals(jar.pin())) {
        return jar;
      }
      return new PluginJar(
          builds
              .find(hashes.get(1), BuildFolder.JAR)
              .orElseThrow(() -> new NoSuchFileException(hashes.get(1) + BuildFolder.JAR)),
          builds);
    } catch (IOException | PluginFault unusable) {
      Plugins.LOG.error("{} can't stay rolled back: {}", jar.origin(), unusable.toString());
      return jar;
    }
  }

  void set(PluginSource jar, String olderHash) throws IOException {
    Path file = folder.resolve(jar.descriptor().getPluginId());
    if (jar.pin().equals(olderHash)) {
      Files.deleteIfExists(file);
    } else {
      DurableFiles.replace(file, (jar.pin() + "\n" + olderHash + "\n").getBytes(UTF_8));
    }
  }
}
