package dev.tactus.core.net;

import dev.tactus.spi.wire.Framer;
import dev.tactus.spi.wire.Framing;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The framing of skynet's gate: a 2-byte big-endian length. */
public final class Be16Framing implements Framing {
  private static final int LONGEST = 0xFFFF;

  @Override
  public String name() {
    return "be16";
  }

  @Override
  public Framer framer(Settings settings) {
    return new Be16(settings.maxFrameBytes());
  }

  /** A framer for the client's side of a connection. */
  public static Framer forClient() {
    return new Be16(LONGEST);
  }

  private record Be16(int limit) implements Framer {
    @Override
    public byte @Nullable [] read(ByteBuffer input) throws ProtocolException {
      return input.remaining() < Short.BYTES
          ? null
          : FrameBodies.take(input, Short.BYTES, input.getChar(input.position()), limit);
    }

    @Override
    public void write(byte[] body, DataOutput output) throws IOException {
      output.writeShort(body.length);
      output.write(body);
    }

    @Override
    public int maxBodyBytes() {
      return LONGEST;
    }
  }
}
