package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class DatagramReadsTest extends SimpleChannelInboundHandler<Object> {
  private final List<Integer> turns = new CopyOnWriteArrayList<>();
  private int inTurn;

  @Override
  protected void channelRead0(ChannelHandlerContext context, Object datagram) {
    inTurn++;
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    turns.add(inTurn);
    inTurn = 0;
  }

  @Test
  void oneTurnReadsWhatManyClientsHaveSent() throws IOException {
    try (EventLoops loops = new EventLoops(1);
        DatagramSocket client = new DatagramSocket()) {
      InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      DatagramSockets server = new DatagramSockets(loops, anyPort, false, () -> this);
      CompletableFuture<Void> busy = new CompletableFuture<>();
      CompletableFuture<Void> sent = new CompletableFuture<>();
      loops
          .next()
          .execute(
              () -> {
                busy.complete(null);
                sent.join();
              });
      busy.join();
      for (int i = 0; i < 100; i++) {
        client.send(new DatagramPacket(new byte[30], 30, server.address()));
      }
      sent.complete(null);
      await().until(() -> turns.stream().mapToInt(count -> count).sum() == 100);
      assertThat(turns.get(0)).isGreaterThan(32);
    }
  }
}
