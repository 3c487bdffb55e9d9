package dev.tactus.core.cli;

import dev.tactus.core.config.ConfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the paths on a command line into record files. */
final class RecordPaths {
  private static final Pattern NAME = Pattern.compile("(?s).*\\.rec|tmp_\\d+_tmp");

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

  /** The file itself, or the records directly in the folder, by name. */
  static List<Path> at(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(file(path));
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(entry -> NAME.matcher(entry.getFileName().toString()).matches())
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }
}
