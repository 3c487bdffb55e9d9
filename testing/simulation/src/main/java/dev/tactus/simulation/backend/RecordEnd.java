package dev.tactus.simulation.backend;

import dev.tactus.spi.record.Frame;
import java.util.List;

/**
 * Where a match's record ends.
 *
 * @param last the last frame number, which runs on through all parts
 * @param bytes the size of the running part
 */
record RecordEnd(int part, long last, long bytes) {
  static final RecordEnd EMPTY = new RecordEnd(0, 0, 0);

  static long sizeOf(List<Frame> frames) {
    long bytes = 0;
    for (Frame frame : frames) {
      bytes += frame.size();
    }
    return bytes;
  }

  RecordEnd after(MatchWrite write) {
    if (write instanceof MatchWrite.Append append) {
      return new RecordEnd(part, last + append.frames().size(), bytes + sizeOf(append.frames()));
    }
    if (write instanceof MatchWrite.Roll roll) {
      return new RecordEnd(part + 1, last + 1 + roll.first().size(), sizeOf(roll.first()));
    }
    return new RecordEnd(part, last + 1, ((MatchWrite.Cut) write).bytes());
  }
}
