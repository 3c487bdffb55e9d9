package dev.tactus.core.net.webtransport;

import dev.tactus.core.net.Network;
import dev.tactus.core.timer.Scheduler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Lets QUIC's acknowledgements leave with the next state, and not in packets of their own. Netty
 * sends them when it hears that a read is complete, so this holds back that event while only open
 * sessions have been heard. Netty also leaves a connection's next read and its flushes to that
 * event, so a session must do both itself.
 */
final class DelayedAcks extends ChannelInboundHandlerAdapter {
  /** Clients are told this, so that they don't take the wait for a loss. */
  static final int MAX_ACK_DELAY_MILLIS = 100;

  /** It leaves the rest for a timer that is late. */
  static final Duration HOLD = Duration.ofMillis(90);

  private final Set<InetSocketAddress> sessions = new HashSet<>();
  private final Scheduler clock;
  private boolean hasReadHandshake;
  private boolean isHolding;

  DelayedAcks(Scheduler clock) {
    this.clock = clock;
  }

  void onSessionOpen(InetSocketAddress peer) {
    sessions.add(peer);
  }

  void onDisconnect(InetSocketAddress peer) {
    sessions.remove(peer);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    hasReadHandshake |= !sessions.contains(((DatagramPacket) message).sender());
    context.fireChannelRead(message);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (hasReadHandshake) {
      hasReadHandshake = false;
      context.fireChannelReadComplete();
    } else if (!isHolding) {
      isHolding = true;
      clock.after(HOLD, () -> Network.execute(context.channel(), () -> release(context)));
    }
  }

  private void release(ChannelHandlerContext context) {
    isHolding = false;
    context.fireChannelReadComplete();
  }
}
