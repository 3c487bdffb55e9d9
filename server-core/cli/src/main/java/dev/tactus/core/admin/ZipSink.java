package dev.tactus.core.admin;

import dev.tactus.spi.admin.Copyable;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Streams files into a zip archive that unpacks into a {@code data_dir}. Only {@link #finish}
 * writes the zip's directory, so a failed backup can't be mistaken for a complete one.
 */
final class ZipSink implements Copyable.Sink, AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;

  private static final class Zip extends ZipOutputStream {
    Zip(OutputStream out) {
      super(new BufferedOutputStream(out, BUFFER_BYTES));
    }

    /** Frees the compressor, and writes nothing more. */
    void release() {
      def.end();
    }
  }

  private final Path dataDir;
  private final Zip zip;
  private final Set<Path> added = new HashSet<>();
  private final byte[] buffer = new byte[BUFFER_BYTES];

  ZipSink(Path dataDir, OutputStream out) {
    this.dataDir = dataDir;
    this.zip = new Zip(out);
  }

  @Override
  public void add(Path file, Instant modified, InputStream content, long bytes) throws IOException {
    if (!added.add(file)) {
      return; // A plugin may name a folder, and also one inside it.
    }
    if (!file.startsWith(dataDir)) {
      throw new IOException(file + " is outside the data_dir " + dataDir);
    }
    String name = dataDir.relativize(file).toString().replace(File.separatorChar, '/');
    zip.setLevel(name.endsWith(".jar") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
    zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(FileTime.from(modified)));
    for (long left = bytes; left > 0; ) {
      int read = content.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (read < 0) {
        break;
      }
      zip.write(buffer, 0, read);
      left -= read;
    }
    zip.closeEntry();
  }

  /**
   * Adds a file, or all that a folder holds, following links. What is gone by now is left out, and
   * a file that grows is copied as far as it was written.
   *
   * @param place gives the path in {@code data_dir} at which a file is restored
   */
  void addTree(Path root, Predicate<Path> isSkipped, UnaryOperator<Path> place) throws IOException {
    FileVisitor<Path> copier =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes facts) {
            return isSkipped.test(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes facts)
              throws IOException {
            if (facts.isRegularFile() && !isSkipped.test(file)) {
              try (FileChannel content = FileChannel.open(file)) {
                add(
                    place.apply(file),
                    facts.lastModifiedTime().toInstant(),
                    Channels.newInputStream(content),
                    content.size());
              } catch (NoSuchFileException gone) {
                // Its owner has just deleted it.
              }
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException why) throws IOException {
            if (isSkipped.test(file)
                || why instanceof NoSuchFileException
                || why instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw why;
          }
        };
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, copier);
  }

  void finish() throws IOException {
    zip.finish();
    zip.flush();
  }

  @Override
  public void close() {
    zip.release();
  }
}
