package dev.tactus.core.link;

import dev.tactus.core.packet.Packet;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The reliable messages to and from one other node. Each is kept until it is acknowledged, and sent
 * again on the next link. Safe on any thread.
 */
final class ReliableStream {
  /** Its sequence is that of the last message received. */
  static final String ACK = "ack";

  /** Begins each link. Its sequence is that of the last message which will not be sent again. */
  static final String START = "start";

  private static final long MOST_BYTES = 32 << 20;
  private static final long LONGEST_WAIT = Duration.ofMinutes(10).toNanos();
  private static final long BYTES_PER_ACK = 256 << 10;

  private record Kept(Packet packet, long since) {}

  private final Scheduler clock;
  private final Deque<Kept> unacknowledged = new ArrayDeque<>(0);
  private @Nullable NodeChannel channel;
  private long bytes;

  /** The sequence of the message before the first that is kept. */
  private long forgotten;

  private long received;
  private long bytesToAcknowledge;

  ReliableStream(Scheduler clock) {
    this.clock = clock;
  }

  synchronized void send(Packet packet) {
    unacknowledged.add(new Kept(packet, clock.nanos()));
    bytes += packet.getSerializedSize();
    write(packet, forgotten + unacknowledged.size());
    forgetWhile(oldest -> bytes > MOST_BYTES);
  }

  private void write(Packet packet, long sequence) {
    if (channel != null) {
      channel.send(packet.toBuilder().setSequence(sequence).build());
    }
  }

  /** A new process at the other end knows nothing of the earlier numbers. */
  synchronized void attach(NodeChannel next, boolean isNewProcess) {
    channel = next;
    if (isNewProcess) {
      forgotten = 0;
      received = 0;
    }
    long sequence = forgotten;
    write(Packet.newBuilder().setMethod(START).build(), sequence);
    for (Kept kept : unacknowledged) {
      write(kept.packet(), ++sequence);
    }
  }

  synchronized void detach() {
    channel = null;
  }

  /** Returns whether the other end has given up on messages that never arrived. */
  synchronized boolean onStart(long sequence) {
    boolean hasGap = sequence > received;
    received = Math.max(received, sequence);
    return hasGap;
  }

  /** Returns false for a message that has been received before. */
  synchronized boolean onMessage(Packet packet) {
    boolean isNew = packet.getSequence() > received;
    received = Math.max(received, packet.getSequence());
    bytesToAcknowledge += packet.getSerializedSize();
    if (bytesToAcknowledge >= BYTES_PER_ACK) {
      acknowledge();
    }
    return isNew;
  }

  synchronized void onAck(long sequence) {
    forgetWhile(oldest -> forgotten < sequence);
  }

  /** Call about once a second. */
  synchronized void maintain() {
    forgetWhile(oldest -> clock.nanos() - oldest.since() > LONGEST_WAIT);
    if (bytesToAcknowledge > 0) {
      acknowledge();
    }
  }

  private void acknowledge() {
    bytesToAcknowledge = 0;
    write(Packet.newBuilder().setMethod(ACK).build(), received);
  }

  synchronized void forgetAll() {
    forgetWhile(oldest -> true);
  }

  private void forgetWhile(Predicate<Kept> test) {
    while (!unacknowledged.isEmpty() && test.test(unacknowledged.getFirst())) {
      bytes -= unacknowledged.removeFirst().packet().getSerializedSize();
      forgotten++;
    }
  }
}
