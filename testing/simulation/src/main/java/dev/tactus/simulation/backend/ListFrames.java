package dev.tactus.simulation.backend;

import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a record as it was when it was opened. */
final class ListFrames implements Frames {
  private final List<Frame> frames;

  /** The index of the frame that follows the first one. */
  private final int second;

  private int next;
  private long position;

  ListFrames(List<Frame> record, boolean fromSnapshot) {
    this.frames = List.copyOf(record);
    this.second = fromSnapshot ? Math.max(1, lastSnapshotIn(frames)) : 1;
  }

  private static int lastSnapshotIn(List<Frame> frames) {
    int index = frames.size() - 1;
    while (index > 0 && frames.get(index).cmd() != Frame.SNAPSHOT) {
      index--;
    }
    return index;
  }

  @Override
  public @Nullable Frame next() {
    if (next >= frames.size()) {
      return null;
    }
    if (next == 1) {
      position += RecordEnd.sizeOf(frames.subList(1, second));
      next = second;
    }
    Frame frame = frames.get(next++);
    position += frame.size();
    return frame;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void close() {}
}
