package dev.tactus.core.net;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;

/**
 * Closes a connection whose client may still be sending. Closing a socket with unread input resets
 * it, and the client then loses the last message, which often gives the reason for the close. So
 * this shuts only the output, and discards input until the client closes too.
 */
final class LingeringClose extends ChannelInboundHandlerAdapter {
  /** How long a client has to read the last bytes, and then again to close its side. */
  static final Duration WAIT = Duration.ofSeconds(2);

  /** A client that sends more than this is moved off the players' threads. */
  private static final int FOREGROUND_BYTES = 16 << 10;

  private final ConnectionGuard guard;
  private long discarded;

  private LingeringClose(ConnectionGuard guard) {
    this.guard = guard;
  }

  /** Starts the lingering close. Add this as a listener to the connection's last write. */
  static void after(ChannelFuture written) {
    DuplexChannel channel = (DuplexChannel) written.channel();
    if (!written.isSuccess() || !channel.isActive() || channel.isInputShutdown()) {
      channel.close();
      return;
    }
    ConnectionGuard guard = requireNonNull(channel.pipeline().get(ConnectionGuard.class));
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    channel.pipeline().addFirst(new LingeringClose(guard));
    guard.setReading(true);
    Network.closeAfter(channel, WAIT);
    (tls == null ? written : tls.closeOutbound()).addListener(sent -> channel.shutdownOutput());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    boolean wasInForeground = discarded <= FOREGROUND_BYTES;
    discarded += bytes.readableBytes();
    bytes.release();
    if (wasInForeground && discarded > FOREGROUND_BYTES) {
      guard.moveToBackground();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.close();
  }
}
