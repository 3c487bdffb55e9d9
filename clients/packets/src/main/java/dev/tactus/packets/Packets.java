package dev.tactus.packets;

import java.nio.ByteBuffer;

/** The sizes of a packet, and the framing of the messages that follow its head. */
public final class Packets {
  public static final int MAX_BYTES = 1100;
  public static final int HEAD_BYTES = 7;

  /** The longest message that needs no fragments. Its length takes two bytes. */
  public static final int MAX_MESSAGE_BYTES = MAX_BYTES - HEAD_BYTES - 2;

  private Packets() {}

  /** Takes the next message from a packet that {@link PacketLink#read} has accepted. */
  public static byte[] nextMessage(ByteBuffer packet) {
    byte[] message = new byte[readLength(packet)];
    packet.get(message);
    return message;
  }

  /** Whether a packet's head says that its sender has had nothing from the other side. */
  public static boolean isOpening(ByteBuffer packet) {
    return packet.getInt(packet.position() + Short.BYTES) == 0;
  }

  /** How much of a packet a message of this length takes. */
  public static int framedBytes(int length) {
    return length + (length < 0x80 ? 1 : 2);
  }

  static void putMessage(ByteBuffer packet, byte[] message) {
    if (message.length < 0x80) {
      packet.put((byte) message.length);
    } else {
      packet.put((byte) (message.length | 0x80)).put((byte) (message.length >> 7));
    }
    packet.put(message);
  }

  /** Whether the remaining bytes are whole messages, none of them empty. */
  static boolean hasWholeMessages(ByteBuffer packet) {
    int start = packet.position();
    while (packet.hasRemaining()) {
      int length = readLength(packet);
      if (length <= 0 || length > packet.remaining()) {
        return false;
      }
      packet.position(packet.position() + length);
    }
    packet.position(start);
    return true;
  }

  /** Gives a negative number for a varint that is cut short, or longer than two bytes. */
  private static int readLength(ByteBuffer packet) {
    int first = packet.get();
    return first >= 0 || !packet.hasRemaining() ? first : (packet.get() << 7) | (first & 0x7f);
  }
}
