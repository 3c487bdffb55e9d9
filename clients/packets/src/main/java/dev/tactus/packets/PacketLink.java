package dev.tactus.packets;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.nio.ByteBuffer;

/**
 * One side of a channel. It writes and reads the packets' heads, and learns from them the round
 * trip, the loss and whether datagrams flow. Its packet numbers don't wrap around.
 */
public final class PacketLink {
  /** A client waits for answers to its pings, and the server to its packets that have messages. */
  public enum Side {
    CLIENT,
    SERVER
  }

  /** What {@link #read} gives for a packet that it refuses. */
  public static final long MALFORMED = Long.MIN_VALUE;

  /** A time that never comes. */
  public static final long NEVER = Long.MAX_VALUE;

  /** For how many of the last packets the time of sending is kept. */
  public static final int HISTORY = 256;

  private static final long SHORTEST_WAIT = MILLISECONDS.toNanos(700);
  private static final int MAX_HELD_MILLIS = 255;

  private final Side side;
  private final long[] sentAt = new long[HISTORY];
  private final LossRate sentLoss = new LossRate();
  private final LossRate receivedLoss = new LossRate();

  private long sent;
  private long lastAwaited;
  private long waitingSince = NEVER;

  private long answered;
  private long answeredAt;
  private long delivered;
  private long latestRoundTrip = -1;
  private long roundTrip = -1;

  private long newest;
  private long newestAt;
  private long received;

  public PacketLink(Side side) {
    this.side = side;
  }

  /** Fills the first bytes of the next packet, whose messages end at the buffer's position. */
  void writeHead(ByteBuffer packet, long now) {
    sent++;
    sentAt[(int) (sent % HISTORY)] = now;
    boolean isEmpty = packet.position() == Packets.HEAD_BYTES;
    if (isEmpty == (side == Side.CLIENT)) {
      lastAwaited = sent;
      waitingSince = Math.min(waitingSince, now);
    }
    long held = received == 0 ? 0 : NANOSECONDS.toMillis(now - newestAt);
    packet
        .putShort(0, (short) sent)
        .putShort(2, (short) newest)
        .putShort(4, (short) received)
        .put(6, (byte) Math.min(held, MAX_HELD_MILLIS));
  }

  /**
   * Reads the head of a packet that has come, and leaves the buffer at its first message.
   *
   * @return the packet's number, or {@link #MALFORMED}, in which case nothing has changed
   */
  public long read(ByteBuffer packet, long now) {
    if (packet.remaining() < Packets.HEAD_BYTES || packet.remaining() > Packets.MAX_BYTES) {
      return MALFORMED;
    }
    long number = nearest(newest, packet.getShort());
    long named = nearest(sent, packet.getShort());
    long count = nearest(delivered, packet.getShort());
    int heldMillis = Byte.toUnsignedInt(packet.get());
    if (number < 1 || named < 0 || named > sent || !Packets.hasWholeMessages(packet)) {
      return MALFORMED;
    }
    // What is sent before a channel has opened isn't lost.
    receivedLoss.add(received++ == 0 ? 1 : Math.max(0, number - newest), 1);
    if (number > newest) {
      newest = number;
      newestAt = now;
    }
    if (named > answered) {
      onAnswer(named, Math.max(delivered, Math.min(count, named)), heldMillis, now);
    }
    return number;
  }

  /** The number with these low 16 bits that is nearest to a known one. */
  private static long nearest(long known, short low) {
    return known + (short) (low - known);
  }

  private void onAnswer(long named, long count, int heldMillis, long now) {
    if (answered > 0) {
      sentLoss.add(named - answered, count - delivered);
    }
    answered = named;
    answeredAt = now - MILLISECONDS.toNanos(heldMillis);
    delivered = count;
    waitingSince = lastAwaited > named ? now : NEVER;
    if (heldMillis == MAX_HELD_MILLIS) {
      latestRoundTrip = -1; // The other side may have held the packet for any time.
      return;
    }
    // For a packet that has left the history, the oldest one there gives a lower bound.
    long since = sentAt[(int) (Math.max(named, sent - HISTORY + 1) % HISTORY)];
    latestRoundTrip = Math.max(0, answeredAt - since);
    roundTrip = roundTrip < 0 ? latestRoundTrip : roundTrip + (latestRoundTrip - roundTrip) / 8;
  }

  public boolean isFlowing(long now) {
    return answered > 0 && now < flowsUntil();
  }

  /** When datagrams stop flowing unless an answer comes, or {@link #NEVER} if none is awaited. */
  public long flowsUntil() {
    return waitingSince == NEVER ? NEVER : waitingSince + Math.max(SHORTEST_WAIT, 2 * roundTrip);
  }

  /** The number of the last packet that this side has sent. */
  public long sent() {
    return sent;
  }

  /** The newest of this side's packets that the other has named. It rises with each answer. */
  public long answered() {
    return answered;
  }

  /** When the last answer would have come, had the other side sent it at once. */
  public long answeredAt() {
    return answeredAt;
  }

  /** How many of this side's packets had arrived at the last answer. */
  public long delivered() {
    return delivered;
  }

  /** The smoothed round trip in nanoseconds, or -1 while it is unknown. */
  public long roundTrip() {
    return roundTrip;
  }

  /** The round trip that the last answer showed, or -1 if it showed none. */
  public long latestRoundTrip() {
    return latestRoundTrip;
  }

  /** The share of this side's recent packets that were lost, from 0 to 1. */
  public double sentLoss() {
    return sentLoss.share();
  }

  /** The same for the other side's packets. */
  public double receivedLoss() {
    return receivedLoss.share();
  }
}
