package dev.tactus.core.plugin;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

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
    AtomicLong stamp = new AtomicLong();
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
              stamp.addAndGet(
                  Objects.hash(file, facts.size(), facts.lastModifiedTime(), facts.fileKey()));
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
    try {
      Files.walkFileTree(path, Set.of(FileVisitOption.FOLLOW_LINKS), DEEPEST, visitor);
    } catch (IOException changing) {
      return -1;
    }
    return stamp.get();
  }

  public static long of(Collection<Path> paths) {
    return paths.stream().mapToLong(FileStamp::of).sum();
  }
}
