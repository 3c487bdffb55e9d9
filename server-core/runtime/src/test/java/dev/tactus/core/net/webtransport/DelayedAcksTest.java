package dev.tactus.core.net.webtransport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DelayedAcksTest {
  private static final byte SHORT_HEADER = 0x40;
  private static final byte LONG_HEADER = (byte) 0xc0;

  private final EmbeddedChannel socket = new EmbeddedChannel(new DelayedAcks());
  private int completedReads;

  @BeforeEach
  void countCompletedReads() {
    socket.freezeTime();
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

  private void read(byte header) {
    socket.writeInbound(
        new DatagramPacket(Unpooled.wrappedBuffer(new byte[] {header}), new InetSocketAddress(0)));
  }

  private void pass(int millis) {
    socket.advanceTimeBy(millis, MILLISECONDS);
    socket.runPendingTasks();
  }

  @Test
  void passesPacketsOnAtOnceAndCompletesTheirReadsTogether() {
    for (int hold = 0; hold < 2; hold++) {
      read(SHORT_HEADER);
      pass(DelayedAcks.HOLD_MILLIS - 1);
      read(SHORT_HEADER);
      assertThat(socket.inboundMessages()).hasSize(2 * (hold + 1));
      assertThat(completedReads).isEqualTo(hold);
      pass(1);
      assertThat(completedReads).isEqualTo(hold + 1);
    }
  }

  @Test
  void neverHoldsAHandshake() {
    read(SHORT_HEADER);
    read(LONG_HEADER);
    assertThat(completedReads).isEqualTo(1);
    read(SHORT_HEADER);
    assertThat(completedReads).isEqualTo(1);
  }
}
