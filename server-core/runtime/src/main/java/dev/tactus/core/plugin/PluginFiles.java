package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tactus.spi.Platform.FileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files outside its jar that one generation runs on, such as scripts and assets. They are
 * watched, and what was read is kept for a rollback. Safe on any thread.
 */
public final class PluginFiles {
  private final BuildFolder builds;
  private final Map<String, String> older;
  private final Map<Path, Long> stamps;
  private final Map<Path, Long> watched = new ConcurrentHashMap<>();
  private final Map<String, String> hashes = new ConcurrentHashMap<>();

  /**
   * Starts with no files.
   *
   * @param older the hashes of what to give in place of today's files, by path
   * @param stamps gets the stamp of each watched path; it outlives a generation that fails
   */
  PluginFiles(BuildFolder builds, Map<String, String> older, Map<Path, Long> stamps) {
    this.builds = builds;
    this.older = older;
    this.stamps = stamps;
  }

  void watch(Path path) {
    stamps.put(path, watched.computeIfAbsent(path, FileStamp::of));
  }

  /** Watches a file or a folder, and reads it as it is now, or as a rollback has it. */
  public byte[] read(Path path, FileReader reader) throws IOException {
    watch(path);
    return keep(path, reader);
  }

  private byte[] keep(Path path, FileReader reader) throws IOException {
    String name = path.toAbsolutePath().normalize().toString();
    String hash = older.get(name);
    byte[] content =
        hash == null
            ? reader.read()
            : Files.readAllBytes(
                builds
                    .find(hash, BuildFolder.ASSET)
                    .orElseThrow(
                        () -> new IOException("the earlier " + name + " is not in " + builds)));
    hashes.put(name, builds.keep(content, BuildFolder.ASSET));
    return content;
  }

  /** Adds a folder's web files to {@code pages}. The folder itself is kept as a list of names. */
  void readPages(Path folder, Map<String, byte[]> pages) throws IOException {
    Map<String, byte[]> today = new TreeMap<>();
    byte[] names =
        read(
            folder,
            () -> {
              WebFolder.read(folder, today);
              return String.join("\n", today.keySet()).getBytes(UTF_8);
            });
    for (String name : new String(names, UTF_8).lines().toList()) {
      pages.put(name, keep(folder.resolve(name), () -> requireNonNull(today.get(name))));
    }
  }

  Set<Path> watched() {
    return Set.copyOf(watched.keySet());
  }

  /** The stamp of the files when they were read. Empty if older ones were given in their place. */
  OptionalLong stamp() {
    return older.isEmpty()
        ? OptionalLong.of(watched.values().stream().mapToLong(Long::longValue).sum())
        : OptionalLong.empty();
  }

  /** The hash of each thing that has been read, by its path. */
  Map<String, String> hashes() {
    return new HashMap<>(hashes);
  }
}
