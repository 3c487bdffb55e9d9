package dev.tactus.core.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the {@code web} folder of a plugin's jar or classes folder. */
final class WebFolder {
  private static final long LIMIT_BYTES = 256 << 20;

  private WebFolder() {}

  /** The files by their paths within the folder, without hidden files and editors' backups. */
  static Map<String, byte[]> read(URLClassLoader plugin) throws IOException, URISyntaxException {
    Map<String, byte[]> files = new HashMap<>();
    // The plugin's own files come last, so that they replace those of its libraries.
    URL[] locations = plugin.getURLs();
    for (int i = locations.length - 1; i >= 0; i--) {
      Path root = Path.of(locations[i].toURI());
      if (Files.isDirectory(root)) {
        read(root.resolve("web"), files);
      } else {
        try (FileSystem jar = FileSystems.newFileSystem(root)) {
          read(jar.getPath("web"), files);
        }
      }
    }
    return files;
  }

  static void read(Path folder, Map<String, byte[]> files) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    List<Path> found;
    try (Stream<Path> tree = Files.walk(folder)) {
      found =
          tree.filter(Files::isRegularFile).filter(one -> !EditorFiles.is(folder, one)).toList();
    }
    // Sizes are checked before reading, or a small heap could run out before the limit is reached.
    long bytes = 0;
    for (Path file : found) {
      bytes += Files.size(file);
    }
    if (bytes > LIMIT_BYTES) {
      throw new PluginFault("its web folder is over 256 MiB");
    }
    for (Path file : found) {
      files.put(folder.relativize(file).toString().replace('\\', '/'), contentOf(file));
    }
  }

  /** {@code Files.readAllBytes} would need several times the size of a file that is in a jar. */
  private static byte[] contentOf(Path file) throws IOException {
    byte[] content = new byte[(int) Files.size(file)];
    try (InputStream input = Files.newInputStream(file)) {
      int length = input.readNBytes(content, 0, content.length);
      return length == content.length ? content : Arrays.copyOf(content, length);
    }
  }
}
