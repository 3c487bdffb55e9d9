package dev.tactus.core.session;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * The memory of one connection's whole frames: those that wait their turn, and the large ones whose
 * requests are unanswered. Used on the link's thread.
 */
final class HeldFrames {
  /** Past this, a connection's further requests wait. */
  static final int MAX_BYTES_IN_FLIGHT = 4 << 20;

  /** Smaller requests aren't tracked, which keeps ordinary play free of this work. */
  private static final int LARGE_BYTES = 1024;

  private static final int ARRAY_OVERHEAD = 32;

  private record InFlight(ClientRequest<?> request, int bytes) {}

  private final List<InFlight> large = new ArrayList<>();
  private Queue<byte[]> waiting = new ArrayDeque<>(0);
  private long bytesWaiting;
  private volatile long bytesInFlight;

  void add(byte[] frame) {
    waiting.add(frame);
    bytesWaiting += frame.length + ARRAY_OVERHEAD;
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  byte[] next() {
    byte[] frame = waiting.remove();
    bytesWaiting -= frame.length + ARRAY_OVERHEAD;
    if (waiting.isEmpty()) {
      dropWaiting();
    }
    return frame;
  }

  /** Makes a new queue, since the old one would keep the largest size that it ever had. */
  void dropWaiting() {
    waiting = new ArrayDeque<>(0);
    bytesWaiting = 0;
  }

  void onDispatched(ClientRequest<?> request, int frameBytes) {
    if (frameBytes >= LARGE_BYTES) {
      large.add(new InFlight(request, frameBytes));
      bytesInFlight = sumInFlight();
    }
  }

  /** Whether {@link #forgetSettled} has anything to do. Safe on any thread. */
  boolean hasLargeInFlight() {
    return bytesInFlight > 0;
  }

  void forgetSettled() {
    if (large.removeIf(one -> one.request().isSettled())) {
      bytesInFlight = sumInFlight();
    }
  }

  private long sumInFlight() {
    return large.stream().mapToLong(InFlight::bytes).sum();
  }

  boolean isFull() {
    return bytesInFlight >= MAX_BYTES_IN_FLIGHT;
  }

  long bytes() {
    return bytesWaiting + bytesInFlight;
  }
}
