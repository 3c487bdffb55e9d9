package dev.tactus.core.net;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What the framings with a length in front share. */
final class FrameBodies {
  private FrameBodies() {}

  /** The body after a head at the input's position, once all of it has arrived. */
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
