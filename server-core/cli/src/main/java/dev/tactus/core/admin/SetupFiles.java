package dev.tactus.core.admin;

import dev.tactus.core.plugin.EditorFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;

/**
 * Adds to a backup what the node reads from outside {@code data_dir}: the conf, jars and scripts.
 * Each file keeps its path, so that the conf finds it again.
 */
record SetupFiles(Path home, Path dataDir) {
  /** A source is a file or a folder. */
  void copy(Collection<Path> sources, ZipSink zip) throws IOException {
    for (Path given : sources) {
      Path source = given.toAbsolutePath().normalize();
      zip.addTree(
          source,
          entry ->
              !entry.equals(source) && (entry.equals(dataDir) || EditorFiles.is(source, entry)),
          this::placeOf);
    }
  }

  private Path placeOf(Path file) {
    Path start = home.toAbsolutePath().normalize();
    return file.startsWith(start)
        ? dataDir.resolve("setup/home").resolve(start.relativize(file))
        : dataDir.resolve("setup/root").resolve(file.subpath(0, file.getNameCount()));
  }
}
