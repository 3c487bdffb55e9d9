package dev.tactus.core.session;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that stand for rooms in one connection's frames of binary state. It is guarded by the
 * lock of the connection's session.
 */
final class StateChannels {
  private static final int CHANNELS = 256;
  private static final int CHANNEL_BYTE = 1;

  /** In the order of their last use. */
  private final Map<String, Integer> byRoom = new LinkedHashMap<>(2, 1, true);

  // Most connections have one room, which so needs no lookup at each tick.
  private String lastRoom = "";
  private int lastChannel;

  /** The frame on its room's channel. Null for a delta whose channel has gone to another room. */
  byte @Nullable [] address(byte[] frame, String room, boolean isWhole) {
    if (!room.equals(lastRoom)) {
      Integer channel = byRoom.get(room);
      if (channel == null) {
        if (!isWhole) {
          return null;
        }
        channel = byRoom.size() < CHANNELS ? byRoom.size() : freeOldest();
        byRoom.put(room, channel);
      }
      lastRoom = room;
      lastChannel = channel;
    }
    if (lastChannel == 0) {
      return frame;
    }
    byte[] own = frame.clone();
    own[CHANNEL_BYTE] = (byte) lastChannel;
    return own;
  }

  private int freeOldest() {
    Iterator<Integer> channels = byRoom.values().iterator();
    int oldest = channels.next();
    channels.remove();
    return oldest;
  }
}
