package dev.tactus.core.load;

import com.google.protobuf.ByteString;

/**
 * One thing that a bot does.
 *
 * @param nanos the time since its script began, at the recorded speed
 * @param part which of the script's players does it
 * @param data the seat's data of a join, or the data of a message or an input
 */
record BotAction(long nanos, int part, Act act, int action, String key, ByteString data) {
  /** An estimate of one action's size in the heap, without its data. */
  private static final int OVERHEAD_BYTES = 128;

  enum Act {
    JOIN,
    LEAVE,
    SAY_JSON,
    SAY_PROTOBUF,
    INPUT_JSON,
    INPUT_PROTOBUF,
    /** The data is a whole frame. */
    WRITE
  }

  BotAction(long nanos, int part, Act act, ByteString data) {
    this(nanos, part, act, 0, "", data);
  }

  long weight() {
    return OVERHEAD_BYTES + 2L * key.length() + data.size();
  }
}
