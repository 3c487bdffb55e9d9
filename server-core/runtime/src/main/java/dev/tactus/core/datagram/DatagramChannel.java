package dev.tactus.core.datagram;

import dev.tactus.packets.Fragments;
import dev.tactus.packets.Packets;
import org.jspecify.annotations.Nullable;

/** One client's datagrams, from the making of its ticket on. Safe on any thread. */
public interface DatagramChannel {
  /** The longest message that needs no fragments. */
  int PACKET_MESSAGE_BYTES = Packets.MAX_MESSAGE_BYTES;

  /** The longest message. */
  int MAX_MESSAGE_BYTES = Fragments.MAX_MESSAGE_BYTES;

  /** What the client needs to open the channel, as the data of a reply. */
  Object ticket();

  /** Sends a message, or drops it if the path is too slow. Don't change it afterwards. */
  void send(byte[] message);

  /** Ends the channel, and voids its ticket. Its handler may still hear of what was under way. */
  void close();

  /** Hears a channel's events on its thread, while the channel holds no lock. */
  interface Handler {
    /** Returns null, or else why it has dropped the message, which the channel counts. */
    Drops.@Nullable Reason onMessage(byte[] message);

    /** Datagrams have begun to flow, or have stopped. */
    void onFlowing(boolean isFlowing);

    /** Gives the smoothed round trip, at most once a second. */
    void onRoundTrip(int millis);
  }
}
