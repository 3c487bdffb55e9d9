package dev.tactus.core.net;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;

/**
 * Closes a connection whose client may still be sending. Closing a socket with unread input resets
 * it, and the client then loses the last message, which often gives the reason for the close. So
 * this shuts only the output, and discards input until the client closes too.
 */
final class LingeringClose extends ChannelInboundHandlerAdapter {
  /** How long a client has to read the last bytes, and then again to close its side. */
  static final Duration WAIT = Duration.ofSeconds(2);

  private LingeringClose() {}

  /** Starts the lingering close. Add this as a listener to the connection's last write. */
  static void after(ChannelFuture written) {
    DuplexChannel channel = (DuplexChannel) written.channel();
    if (!written.isSuccess() || !channel.isActive() || channel.isInputShutdown()) {
      channel.close();
      return;
    }
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    channel.pipeline().addFirst(new LingeringClose());
    channel.config().setAutoRead(true);
    Network.closeAfter(channel, WAIT);
    (tls == null ? written : tls.closeOutbound()).addListener(sent -> channel.shutdownOutput());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ReferenceCountUtil.release(message);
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
