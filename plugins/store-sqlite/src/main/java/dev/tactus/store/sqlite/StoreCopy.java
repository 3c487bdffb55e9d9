package dev.tactus.store.sqlite;

import dev.tactus.spi.admin.Copyable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;

/** A snapshot of the store. A separate connection holds it open while writes continue. */
final class StoreCopy implements Copyable.Copy {
  private final Path file;
  private final Path draft;
  private final Sql reader;

  StoreCopy(Path file) throws IOException {
    this.file = file;
    this.draft = file.resolveSibling(StoreFile.NAME + ".backup");
    try {
      this.reader = StoreFile.connect(file, true);
    } catch (SQLException failure) {
      throw new IOException(StoreFile.describe(file, failure), failure);
    }
    try {
      reader.update("BEGIN");
      reader.number(
          "SELECT last FROM revisions"); // A transaction's view is fixed by its first read.
    } catch (SQLException failure) {
      close();
      throw new IOException(StoreFile.describe(file, failure), failure);
    }
  }

  /**
   * Copies to a file first, so that the write-ahead log doesn't keep growing while a slow reader
   * downloads.
   */
  @Override
  public void writeTo(Copyable.Sink archive) throws IOException {
    StoreFile.delete(draft); // A process that was killed may have left one.
    StoreFile.createPrivately(draft);
    try (reader) {
      reader.copyTo(draft);
    } catch (SQLException failure) {
      throw new IOException(
          "The store can't be copied to " + draft + ": " + failure.getMessage(), failure);
    }
    try (InputStream content = Files.newInputStream(draft)) {
      archive.add(file, Instant.now(), content, Files.size(draft));
    }
  }

  @Override
  public void close() throws IOException {
    try (reader) {
      StoreFile.delete(draft);
    } catch (SQLException failure) {
      throw new IOException(StoreFile.describe(file, failure), failure);
    }
  }
}
