package dev.tactus.core.cli;

import dev.tactus.core.config.ConfException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the paths on a command line into record files. */
final class RecordPaths {
  private static final Pattern RUNNING = Pattern.compile("tmp_\\d+_tmp");

  private RecordPaths() {}

  /** The path, if it is a file that can be read. */
  static Path file(Path path) {
    if (!Files.exists(path)) {
      throw new ConfException(path + " doesn't exist");
    }
    if (!Files.isRegularFile(path)) {
      throw new ConfException(path + " is not a file");
    }
    if (!Files.isReadable(path)) {
      throw new ConfException(path + " can't be read: permission denied");
    }
    return path;
  }

  /** Whether its match is running or suspended. A record that was set aside keeps such a name. */
  static boolean isRunning(Path file) {
    return hasRunningName(file)
        && !file.toAbsolutePath().resolve("..").normalize().endsWith("damaged");
  }

  private static boolean hasRunningName(Path file) {
    return RUNNING.matcher(file.getFileName().toString()).matches();
  }

  /** As {@link #at}, but throws if there are no records. */
  static List<Path> someAt(Path path) throws IOException {
    List<Path> files = at(path);
    if (files.isEmpty()) {
      throw new ConfException(path + " has no records: no *.rec, and no tmp_<game_id>_tmp");
    }
    return files;
  }

  /** Why a file couldn't be read. The JDK's own message is often only the path. */
  static String explain(IOException failure) {
    return failure instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(failure.getMessage());
  }

  /** The file itself, or the records directly in the folder, by name. */
  static List<Path> at(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(file(path));
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(entry -> hasRunningName(entry) || entry.toString().endsWith(".rec"))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }
}
