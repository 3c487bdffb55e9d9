package dev.tactus.core.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;

/**
 * Keeps a paused connection paused. Netty's decoders request another read whenever one ends in the
 * middle of a message, so a client that always splits its messages could otherwise never be paused.
 */
final class ReadPauseHandler extends ChannelOutboundHandlerAdapter {
  @Override
  public void read(ChannelHandlerContext context) {
    if (context.channel().config().isAutoRead()) {
      context.read();
    }
  }
}
