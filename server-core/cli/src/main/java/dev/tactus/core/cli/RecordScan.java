package dev.tactus.core.cli;

import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One pass through a record file, which a node may be writing to. */
final class RecordScan implements Frames {
  private final Frames frames;
  private final boolean isRunning;
  private final Progress progress;
  private @Nullable Frame first;
  private @Nullable DamagedRecordException damage;
  private boolean begun;
  private boolean ended;

  RecordScan(Path file, Progress progress) throws IOException {
    this.frames = new RecordFile(file);
    this.isRunning = RecordPaths.isRunning(file);
    this.progress = progress;
  }

  /** The first frame, which {@link #next} will give again; null if there is none. */
  @Nullable Frame first() throws IOException {
    if (!begun) {
      begun = true;
      first = read();
    }
    return first;
  }

  /** A running match's last frame may be half written, which counts as the end. */
  @Override
  public @Nullable Frame next() throws IOException {
    Frame held = first();
    first = null;
    return held != null ? held : read();
  }

  private @Nullable Frame read() throws IOException {
    progress.reached(frames.position());
    try {
      return ended ? null : frames.next();
    } catch (DamagedRecordException found) {
      ended = true;
      if (isRunning && found.isTornTail()) {
        return null;
      }
      damage = found;
      throw found;
    }
  }

  /** The damage that {@link #next} has thrown, for callers whose reader ignores it. */
  @Nullable DamagedRecordException damage() {
    return damage;
  }

  @Override
  public long position() {
    return frames.position();
  }

  @Override
  public void close() throws IOException {
    frames.close();
  }
}
