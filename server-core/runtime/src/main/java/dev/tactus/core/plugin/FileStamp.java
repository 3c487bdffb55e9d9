package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;

/** Fingerprints files by their metadata, to detect changes without reading them. */
public final class FileStamp {
  private static final int MOST_FILES = 20_000;
  private static final int DEEPEST = 32;

  private FileStamp() {}

  /**
   * The stamp of a file, or of everything in a folder except hidden files and editors' backups. 0
   * if the path doesn't exist.
   */
  static long of(Path path) {
    try {
      return list(path).entrySet().stream()
          .mapToLong(
              file ->
                  Objects.hash(
                      file.getKey(),
                      file.getValue().size(),
                      file.getValue().lastModifiedTime(),
                      file.getValue().fileKey()))
          .sum();
    } catch (IOException changing) {
      return -1;
    }
  }

  /** Unlike a stamp, this reads the files, and stays the same when they are copied or restored. */
  static String digestOf(List<Path> paths) throws IOException {
    MessageDigest digest = Sha256.digest();
    for (Path path : paths) {
      for (Path file : new TreeSet<>(list(path).keySet())) {
        if (Files.isRegularFile(file)) {
          digest.update((file + "\n" + Files.size(file) + "\n").getBytes(UTF_8));
          Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static Map<Path, BasicFileAttributes> list(Path path) throws IOException {
    Map<Path, BasicFileAttributes> found = new HashMap<>();
    AtomicInteger files = new AtomicInteger();
    FileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes facts) {
            return EditorFiles.is(path, folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
            if (!EditorFiles.is(path, file)) {
              found.put(file, facts);
            }
            return files.incrementAndGet() < MOST_FILES
                ? FileVisitResult.CONTINUE
                : FileVisitResult.TERMINATE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException gone) {
            return FileVisitResult.CONTINUE;
          }
        };
    Files.walkFileTree(path, Set.of(FileVisitOption.FOLLOW_LINKS), DEEPEST, visitor);
    return found;
  }

  public static long of(Collection<Path> paths) {
    return paths.stream().mapToLong(FileStamp::of).sum();
  }
}
