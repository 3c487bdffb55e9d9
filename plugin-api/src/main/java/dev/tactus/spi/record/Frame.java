package dev.tactus.spi.record;

import com.google.protobuf.ByteString;

/**
 * One frame of a record. In a file it is a {@code RecordHead}, and then the data.
 *
 * @param cmd unsigned; Tactus keeps 869 to 899
 * @param seconds unsigned: whole seconds since the match began
 */
public record Frame(int cmd, int seconds, ByteString data) {
  /** The cmd of a record's first frame. */
  public static final int START = 869;

  /** The cmd of a finished record's last frame. */
  public static final int END = 870;

  /** The cmd of a frame from which a match can go on without those before it, but for the first. */
  public static final int SNAPSHOT = 872;

  /** The size of every head. */
  public static final int HEAD_BYTES = 15;

  /** The most data that a frame has. */
  public static final int MAX_BYTES = 64 << 20;

  /** Whether Tactus keeps this cmd for itself. */
  public static boolean isReserved(int cmd) {
    return cmd >= START && cmd <= 899;
  }

  /** The frame as a file has it. */
  public ByteString bytes() {
    return RecordProto.RecordHead.newBuilder()
        .setCmd(cmd)
        .setLen(data.size())
        .setTimeOffect(seconds)
        .build()
        .toByteString()
        .concat(data);
  }

  /** The length of {@link #bytes}. */
  public int size() {
    return HEAD_BYTES + data.size();
  }
}
