package dev.tactus.core.net.webtransport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;

/**
 * Lets QUIC's acknowledgements leave with the next state, and not in packets of their own. Netty
 * sends them when it hears that a read is complete, so this holds back that event, except during a
 * handshake. Datagrams still reach their sessions at once.
 */
final class DelayedAcks extends ChannelInboundHandlerAdapter {
  /** Clients are told this, so that they don't take the wait for a loss. */
  static final int MAX_ACK_DELAY_MILLIS = 100;

  /** It leaves the rest for a timer that is late. */
  static final int HOLD_MILLIS = 90;

  private static final int LONG_HEADER = 0x80;

  private boolean hasReadHandshake;
  private boolean isHolding;

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf packet = ((DatagramPacket) message).content();
    hasReadHandshake |= (packet.getByte(packet.readerIndex()) & LONG_HEADER) != 0;
    context.fireChannelRead(message);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (hasReadHandshake) {
      hasReadHandshake = false;
      context.fireChannelReadComplete();
    } else if (!isHolding) {
      isHolding = true;
      context.executor().schedule(() -> release(context), HOLD_MILLIS, MILLISECONDS);
    }
  }

  private void release(ChannelHandlerContext context) {
    isHolding = false;
    context.fireChannelReadComplete();
  }
}
