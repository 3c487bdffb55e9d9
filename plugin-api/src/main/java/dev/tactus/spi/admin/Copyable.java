package dev.tactus.spi.admin;

import dev.tactus.api.Provided;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A store, a journal or another extension whose files in {@code data_dir} can go into a backup
 * while it runs. Its plugin's folder is then not copied as plain files, so only what it adds is in
 * the backup. Called on a thread that may block, for one backup at a time.
 */
public interface Copyable {
  /**
   * Fixes what the copy will hold, as a crash at this moment would leave it. Be quick: the slow
   * part belongs in {@link Copy#writeTo}.
   *
   * @param meanwhile runs at that moment, before any further write is made
   */
  Copy cut(Runnable meanwhile) throws IOException;

  /** The files as they were at the moment that was fixed. */
  interface Copy extends Closeable {
    /** Adds each file to the archive. */
    void writeTo(Sink archive) throws IOException;
  }

  /** An archive that is being written. */
  @Provided
  interface Sink {
    /** Adds up to so many {@code bytes} of {@code content}, to be restored as {@code file}. */
    void add(Path file, Instant modified, InputStream content, long bytes) throws IOException;
  }
}
