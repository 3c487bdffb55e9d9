package dev.tactus.core.net;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Code shared by the length-prefixed framings. */
final class FrameBodies {
  private FrameBodies() {}

  /** The body that follows the header at the input's position, or null if it is incomplete. */
  static byte @Nullable [] take(ByteBuffer input, int headBytes, int length, int limit)
      throws ProtocolException {
    if (length == 0 || length > limit) {
      throw new ProtocolException("a frame has " + length + " bytes, not from 1 to " + limit);
    }
    if (input.remaining() < headBytes + length) {
      return null;
    }
    byte[] body = new byte[length];
    input.position(input.position() + headBytes).get(body);
    return body;
  }
}
