package dev.tactus.core.net.webtransport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.service.Simulation;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DelayedAcksTest {
  private static final InetSocketAddress PLAYER = new InetSocketAddress(1);
  private static final InetSocketAddress NEWCOMER = new InetSocketAddress(2);

  private final Simulation clock = new Simulation();
  private final DelayedAcks acks = new DelayedAcks(clock);
  private final EmbeddedChannel socket = new EmbeddedChannel(acks);
  private int completedReads;

  @BeforeEach
  void countCompletedReads() {
    acks.onSessionOpen(PLAYER);
    socket
        .pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelReadComplete(ChannelHandlerContext context) {
                completedReads++;
              }
            });
  }

  private void read(InetSocketAddress sender) {
    socket.writeInbound(
        new DatagramPacket(Unpooled.EMPTY_BUFFER, new InetSocketAddress(0), sender));
  }

  private void pass(long millis) {
    clock.advance(Duration.ofMillis(millis));
    socket.runPendingTasks();
  }

  @Test
  void passesPacketsOnAtOnceAndCompletesTheirReadsTogether() {
    for (int hold = 0; hold < 2; hold++) {
      read(PLAYER);
      pass(DelayedAcks.HOLD.toMillis() - 1);
      read(PLAYER);
      assertThat(socket.inboundMessages()).hasSize(2 * (hold + 1));
      assertThat(completedReads).isEqualTo(hold);
      pass(1);
      assertThat(completedReads).isEqualTo(hold + 1);
    }
  }

  @Test
  void neverHoldsAHandshake() {
    read(PLAYER);
    read(NEWCOMER);
    assertThat(completedReads).isEqualTo(1);
    read(PLAYER);
    assertThat(completedReads).isEqualTo(1);
  }
}
