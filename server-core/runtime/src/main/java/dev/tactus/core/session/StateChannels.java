package dev.tactus.core.session;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one connection knows of each room's binary state: the channel that stands for the room, and
 * the anchor that its datagrams build on. It is guarded by the lock of the connection's session.
 */
final class StateChannels {
  private static final int CHANNELS = 256;
  private static final int CHANNEL_BYTE = 1;
  private static final int MOST_WAITING = 255;

  private static final class Channel {
    final String room;
    final int number;

    /** Which of the connection's state frames was this room's last. */
    long anchor;

    // These are versions that have gone as datagrams since the anchor, or else 0.
    long lastSent;
    long lastAcknowledged;

    Channel(String room, int number) {
      this.room = room;
      this.number = number;
    }
  }

  /** In the order of their last use. */
  private final Map<String, Channel> byRoom = new LinkedHashMap<>(2, 1, true);

  /** Most connections have one room, which so needs no lookup at each tick. */
  private @Nullable Channel last;

  private long framesSent;

  /** The message for a binary state. Null for a delta whose channel has gone to another room. */
  byte @Nullable [] messageOf(byte[] state, String room, StateHead head) {
    Channel channel = channelOf(room, head.baseline() == 0);
    if (channel == null) {
      return null;
    }
    int waiting = Math.min(head.waiting(), MOST_WAITING);
    if (head.isOnDatagrams()) {
      long distance = head.baseline() == head.anchor() ? 0 : head.version() - head.baseline();
      return join(
          Protocol.DATAGRAM_STATE,
          waiting,
          state,
          channel.anchor,
          head.version(),
          distance,
          head.input());
    }
    if (channel.number == 0 && !head.hasProgress()) {
      return state;
    }
    byte[] own =
        head.hasProgress()
            ? join(Protocol.FRAME_WITH_PROGRESS, waiting, state, head.input())
            : state.clone();
    own[own.length - state.length + CHANNEL_BYTE] = (byte) channel.number;
    return own;
  }

  /** Call once the last message from {@link #messageOf} has been sent. */
  void onSent(StateHead head) {
    Channel channel = requireNonNull(last);
    if (head.isOnDatagrams()) {
      channel.lastSent = head.version();
    } else {
      channel.anchor = ++framesSent;
      channel.lastSent = channel.lastAcknowledged = 0;
    }
  }

  /** The room that an acknowledgement is for. Null if it is no news, or of a state never sent. */
  @Nullable String acknowledge(long anchor, long version) {
    for (Channel channel : byRoom.values()) {
      if (channel.anchor == anchor
          && version > channel.lastAcknowledged
          && version <= channel.lastSent) {
        channel.lastAcknowledged = version;
        return channel.room;
      }
    }
    return null;
  }

  private @Nullable Channel channelOf(String room, boolean isWhole) {
    if (last == null || !room.equals(last.room)) {
      last = byRoom.get(room);
      if (last == null && isWhole) {
        last = new Channel(room, byRoom.size() < CHANNELS ? byRoom.size() : freeOldest());
        byRoom.put(room, last);
      }
    }
    return last;
  }

  private int freeOldest() {
    Iterator<Channel> channels = byRoom.values().iterator();
    int oldest = channels.next().number;
    channels.remove();
    return oldest;
  }

  /** Writes the kind, the varints, {@code waiting} and the state, in that order. */
  private static byte[] join(byte kind, int waiting, byte[] state, long... varints) {
    int length = 2 + state.length;
    for (long varint : varints) {
      length += CodedOutputStream.computeUInt64SizeNoTag(varint);
    }
    byte[] message = new byte[length];
    CodedOutputStream out = CodedOutputStream.newInstance(message);
    try {
      out.writeRawByte(kind);
      for (long varint : varints) {
        out.writeUInt64NoTag(varint);
      }
      out.writeRawByte(waiting);
      out.writeRawBytes(state);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return message;
  }
}
