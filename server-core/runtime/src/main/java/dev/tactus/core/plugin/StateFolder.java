package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder of {@code data_dir} with a line of text for each of some plugins, in a file that has the
 * plugin's id as its name. Reading is safe on any thread.
 */
final class StateFolder {
  private final Path folder;
  private final boolean mayWrite;
  private final Pattern format;
  private final Map<String, String> lines = new ConcurrentHashMap<>();

  StateFolder(Installation installation, String name, Pattern format) {
    this.folder = installation.conf().dataDir().resolve(name);
    this.mayWrite = installation.mayWrite();
    this.format = format;
  }

  void read() throws IOException {
    if (Files.notExists(folder)) {
      return;
    }
    if (!mayWrite && !Files.isReadable(folder)) {
      Plugins.LOG.warn("{} can't be read, so it is ignored; run this as the node's user", folder);
      return;
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String id = file.getFileName().toString();
        if (!id.endsWith(".part") && !EditorFiles.is(folder, file)) {
          String line = new String(Files.readAllBytes(file), UTF_8).strip();
          if (!format.matcher(line).matches()) {
            throw new IOException(file + " is damaged; restore it from a backup, or delete it");
          }
          lines.put(id, line);
        }
      }
    }
  }

  Set<String> ids() {
    return Set.copyOf(lines.keySet());
  }

  Optional<String> get(String id) {
    return Optional.ofNullable(lines.get(id));
  }

  /** Writes the plugin's file, or deletes it if there is no line. */
  void set(String id, Optional<String> line) throws IOException {
    if (line.isEmpty()) {
      Files.deleteIfExists(fileOf(id));
      lines.remove(id);
    } else if (!line.equals(get(id))) {
      DurableFiles.replace(fileOf(id), (line.get() + "\n").getBytes(UTF_8));
      lines.put(id, line.get());
    }
  }

  Path fileOf(String id) {
    return folder.resolve(id);
  }
}
