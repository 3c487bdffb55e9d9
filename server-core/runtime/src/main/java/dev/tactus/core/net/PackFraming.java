package dev.tactus.core.net;

import dev.tactus.spi.wire.Framer;
import dev.tactus.spi.wire.Framing;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** HP-Socket's PACK framing: a little-endian header with a 10-bit flag above a 22-bit length. */
public final class PackFraming implements Framing {
  private static final int LENGTH_BITS = 22;
  private static final int LENGTH_MASK = (1 << LENGTH_BITS) - 1;

  @Override
  public String name() {
    return "pack";
  }

  @Override
  public Framer framer(Settings settings) {
    return new Pack(settings.maxFrameBytes(), settings.packFlag());
  }

  /** A framer for the client's side of a connection. */
  public static Framer forClient(int flag) {
    return new Pack(LENGTH_MASK, flag);
  }

  private record Pack(int limit, int flag) implements Framer {
    @Override
    public byte @Nullable [] read(ByteBuffer input) throws ProtocolException {
      if (input.remaining() < Integer.BYTES) {
        return null;
      }
      int head = Integer.reverseBytes(input.getInt(input.position()));
      if (flag != 0 && head >>> LENGTH_BITS != flag) {
        throw new ProtocolException("a frame has the pack flag " + (head >>> LENGTH_BITS));
      }
      return FrameBodies.take(input, Integer.BYTES, head & LENGTH_MASK, limit);
    }

    @Override
    public void write(byte[] body, DataOutput output) throws IOException {
      output.writeInt(Integer.reverseBytes(flag << LENGTH_BITS | body.length));
      output.write(body);
    }

    @Override
    public int maxBodyBytes() {
      return LENGTH_MASK;
    }
  }
}
