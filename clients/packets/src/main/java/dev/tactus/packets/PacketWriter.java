package dev.tactus.packets;

import java.nio.ByteBuffer;

/** Packs one side's messages into packets, in order. */
public final class PacketWriter {
  /** Takes each finished packet. The array is used again once it returns. */
  public interface Sink {
    void send(byte[] packet, int length);
  }

  private final ByteBuffer packet =
      ByteBuffer.allocate(Packets.MAX_BYTES).position(Packets.HEAD_BYTES);
  private final PacketLink link;
  private final Sink sink;
  private short lastFragmented;

  public PacketWriter(PacketLink link, Sink sink) {
    this.link = link;
    this.sink = sink;
  }

  /**
   * Adds a message of up to {@link Fragments#MAX_MESSAGE_BYTES}, in fragments if it needs them.
   * Each packet that fills up is sent.
   */
  public void add(byte[] message, long now) {
    if (message.length > Packets.MAX_MESSAGE_BYTES) {
      for (byte[] fragment : Fragments.split(message, ++lastFragmented)) {
        add(fragment, now);
      }
      return;
    }
    if (Packets.framedBytes(message.length) > packet.remaining()) {
      send(now);
    }
    Packets.putMessage(packet, message);
  }

  /** Sends the messages that have been added, if any are left. */
  public void flush(long now) {
    if (packet.position() > Packets.HEAD_BYTES) {
      send(now);
    }
  }

  /** Sends a packet, even if it has no message. */
  public void send(long now) {
    link.writeHead(packet, now);
    int length = packet.position();
    packet.position(Packets.HEAD_BYTES);
    sink.send(packet.array(), length);
  }
}
