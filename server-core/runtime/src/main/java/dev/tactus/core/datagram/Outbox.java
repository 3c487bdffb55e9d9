package dev.tactus.core.datagram;

import java.util.ArrayList;
import java.util.List;

/** The messages that any thread has given a channel, until its own thread takes them. */
final class Outbox {
  /** It fills only while the network thread is held up, and what waits then is going stale. */
  static final int MAX_BYTES = 128 << 10;

  enum Result {
    FIRST,
    ADDED,
    FULL
  }

  private List<byte[]> waiting = new ArrayList<>();
  private List<byte[]> taken = new ArrayList<>();
  private int bytes;

  synchronized Result add(byte[] message) {
    if (bytes + message.length > MAX_BYTES) {
      return Result.FULL;
    }
    bytes += message.length;
    waiting.add(message);
    return waiting.size() == 1 ? Result.FIRST : Result.ADDED;
  }

  /** Takes all that waits. The caller clears the list before it calls again. */
  synchronized List<byte[]> take() {
    List<byte[]> all = waiting;
    waiting = taken;
    taken = all;
    bytes = 0;
    return all;
  }
}
