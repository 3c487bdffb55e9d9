package dev.tactus.core.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;

/**
 * Keeps a paused connection paused. Netty's aggregators ask for more whenever a read ends inside a
 * message, so a client whose reads always end there would never be held back.
 */
final class ReadPauseHandler extends ChannelOutboundHandlerAdapter {
  @Override
  public void read(ChannelHandlerContext context) {
    if (context.channel().config().isAutoRead()) {
      context.read();
    }
  }
}
