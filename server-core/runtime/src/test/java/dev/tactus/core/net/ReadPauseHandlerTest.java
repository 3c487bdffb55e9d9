package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import org.junit.jupiter.api.Test;

class ReadPauseHandlerTest {
  private int reads;

  private int readsAskedInsideAMessage(boolean braked) {
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void read(ChannelHandlerContext context) {
                reads++;
              }
            },
            braked ? new ReadPauseHandler() : new ChannelOutboundHandlerAdapter(),
            new WebSocketFrameAggregator(100));
    channel.config().setAutoRead(false);
    reads = 0;
    channel.writeInbound(new TextWebSocketFrame(/* finalFragment= */ false, 0, "{"));
    channel.pipeline().removeLast();
    return reads;
  }

  @Test
  void aPausedConnectionIsNotReadToFinishAMessage() {
    assertThat(readsAskedInsideAMessage(false)).isPositive();
    assertThat(readsAskedInsideAMessage(true)).isZero();
  }
}
