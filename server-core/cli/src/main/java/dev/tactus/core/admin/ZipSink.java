package dev.tactus.core.admin;

import dev.tactus.spi.admin.Copyable;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Streams files of {@code data_dir} into a zip archive. Only {@link #finish} writes the zip's
 * directory, so a failed backup can't be mistaken for a complete one.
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
  private final byte[] buffer = new byte[BUFFER_BYTES];

  ZipSink(Path dataDir, OutputStream out) {
    this.dataDir = dataDir;
    this.zip = new Zip(out);
  }

  @Override
  public void add(Path file, Instant modified, InputStream content, long bytes) throws IOException {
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

  void addIfThere(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      add(file, Files.getLastModifiedTime(file).toInstant(), content, Long.MAX_VALUE);
    } catch (NoSuchFileException swept) {
      // The file was deleted because nothing needs it any more.
    }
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
