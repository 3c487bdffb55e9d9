package dev.tactus.spi.record;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one record from its start, blocking. Used by one thread at a time. */
public interface Frames extends Closeable {
  /**
   * The next frame, or null at the end.
   *
   * @throws DamagedRecordException if what follows is no whole frame
   */
  @Nullable Frame next() throws IOException;

  /** The size of the frames read so far, heads included. */
  long position();
}
