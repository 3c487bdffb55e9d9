package dev.tactus.core.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a connection's batches, on its thread. Each is gathered in the thread's own buffer. If it
 * needs no TLS and nothing waits before it, it goes straight to the socket, since Netty's pipeline
 * and pool add a tenth to the cost of a small write. The pipeline takes whatever is left.
 */
final class SocketWriter {
  /** A batch ends with the frame that takes it past this. */
  static final int BATCH_BYTES = 64 * 1024;

  private static final FastThreadLocal<ByteBuf> BATCH =
      new FastThreadLocal<>() {
        @Override
        protected ByteBuf initialValue() {
          return Unpooled.directBuffer(2 * BATCH_BYTES);
        }

        @Override
        protected void onRemoval(ByteBuf batch) {
          batch.release();
        }
      };

  /** Writes the frames of one batch. */
  interface Frames {
    void writeTo(ByteBufOutputStream batch) throws IOException;
  }

  private final ConnectionGuard guard;
  private final Channel channel;
  private final @Nullable Socket socket;

  SocketWriter(ConnectionGuard guard) {
    this.guard = guard;
    this.channel = guard.channel;
    this.socket =
        channel.pipeline().get(SslHandler.class) == null
                && channel instanceof UnixChannel unix
                && unix.fd() instanceof Socket plain
            ? plain
            : null;
  }

  /** The channel must be active. Throws only what {@code frames} throws. */
  void write(Frames frames) throws IOException {
    ByteBuf batch = BATCH.get().clear();
    try {
      frames.writeTo(new ByteBufOutputStream(batch));
      batch.skipBytes(trySend(batch));
      if (batch.isReadable()) {
        // The copy has the exact size, so that it holds only the memory that is counted.
        ByteBuf rest = channel.alloc().ioBuffer(batch.readableBytes()).writeBytes(batch);
        channel.writeAndFlush(rest, channel.voidPromise());
        guard.recount();
      }
    } finally {
      if (batch.capacity() > 2 * BATCH_BYTES) {
        BATCH.remove();
      }
    }
  }

  /** Returns how many bytes the socket has taken. */
  private int trySend(ByteBuf batch) {
    if (socket == null || guard.unsentBytes() > 0) {
      return 0;
    }
    int length = batch.readableBytes();
    try {
      return socket.send(batch.internalNioBuffer(0, length), 0, length);
    } catch (IOException broken) {
      return 0; // The pipeline's write fails too, and closes the connection.
    }
  }
}
