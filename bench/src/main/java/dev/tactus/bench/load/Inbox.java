package dev.tactus.bench.load;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What one socket player has yet to read, and the longest that they have waited for a patch. */
final class Inbox {
  final ByteBuffer unread = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);

  private long lastPatch = System.nanoTime();
  private long longestWait;

  synchronized void onPatch() {
    long now = System.nanoTime();
    longestWait = Math.max(longestWait, now - lastPatch);
    lastPatch = now;
  }

  synchronized boolean hasPatchSince(long nanos) {
    return lastPatch - nanos > 0;
  }

  /** In milliseconds, since the last call. */
  synchronized double takeLongestWait() {
    double millis = (double) longestWait / 1e6;
    longestWait = 0;
    return millis;
  }
}
