package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What the clients agree on. */
public final class Wire {
  static final int HEAD_BYTES = 4;
  static final int PATIENCE_MILLIS = 60_000;

  /** The first byte of a frame of binary state. */
  static final byte STATE_FRAME = 0;

  private Wire() {}

  /** The data of a login that asks for binary state, as the shipped clients do. */
  static String guestLogin(int player) {
    return "{\"method\":\"guest\",\"device\":\"benchmark device " + player + "\",\"deltas\":1}";
  }

  public static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  static byte[] be16Frame(String envelope) {
    byte[] body = envelope.getBytes(UTF_8);
    return ByteBuffer.allocate(Short.BYTES + body.length)
        .putShort((short) body.length)
        .put(body)
        .array();
  }

  public static byte[] frame(String envelope) {
    byte[] body = envelope.getBytes(UTF_8);
    return ByteBuffer.allocate(HEAD_BYTES + body.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(body.length)
        .put(body)
        .array();
  }
}
