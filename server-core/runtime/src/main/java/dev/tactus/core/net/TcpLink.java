package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import dev.tactus.spi.wire.Framer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;

/** A link over plain TCP, cut into frames by the listener's framing. */
final class TcpLink extends ChannelLink {
  /** Bytes allowed for a framing's header, on top of the longest body. */
  private static final int HEAD_ALLOWANCE = 1024;

  private final Framer framer;

  TcpLink(ConnectionGuard guard, Framer framer, Limits limits) {
    super(guard, limits);
    this.framer = framer;
    Decoder decoder = new Decoder(framer, limits.maxFrameBytes());
    channel.pipeline().addLast(decoder);
    guard.count(decoder::heldBytes);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    receive((byte[]) frame);
  }

  @Override
  protected void write(byte[] frame, DataOutput output) throws IOException {
    framer.write(frame, output);
  }

  @Override
  public int maxFrameBytes() {
    return framer.maxBodyBytes();
  }

  private static final class Decoder extends ByteToMessageDecoder {
    private final Framer framer;
    private final int limit;

    Decoder(Framer framer, int limit) {
      this.framer = framer;
      this.limit = limit;
    }

    long heldBytes() {
      return internalBuffer().capacity();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> frames)
        throws ProtocolException {
      ByteBuffer input = bytes.nioBuffer();
      try {
        for (byte[] frame = framer.read(input); frame != null; frame = framer.read(input)) {
          requireWithinLimit(frame.length);
          frames.add(frame);
        }
        requireWithinLimit(input.remaining() - HEAD_ALLOWANCE);
      } catch (ProtocolException | RuntimeException broken) {
        if (broken instanceof RuntimeException) {
          Network.LOG.error("A framing failed, so its connection is closed", broken);
        }
        bytes.skipBytes(bytes.readableBytes());
        throw broken;
      }
      bytes.skipBytes(bytes.readableBytes() - input.remaining());
    }

    /** The limit is checked here too, because a plugin's framing may not check it. */
    private void requireWithinLimit(int length) throws ProtocolException {
      if (length > limit) {
        throw new ProtocolException("a frame has over " + limit + " bytes");
      }
    }
  }
}
