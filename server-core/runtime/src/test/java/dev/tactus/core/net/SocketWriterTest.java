package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.core.service.Simulation;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SocketWriterTest {
  private final EventLoops loops = new EventLoops(1);
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final Random random = new Random(1);
  private Socket peer;
  private ConnectionGuard guard;
  private SocketWriter writer;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Channel channel =
          loops
              .client()
              .option(ChannelOption.AUTO_READ, false)
              .option(ChannelOption.SO_SNDBUF, 32 << 10)
              .handler(new ChannelInboundHandlerAdapter())
              .connect(listener.getLocalSocketAddress())
              .syncUninterruptibly()
              .channel();
      peer = listener.accept();
      peer.setSoTimeout(30_000);
      SharedLimits limits =
          new SharedLimits(SmallLimits.LIMITS, new Simulation(), Channel::newSucceededFuture);
      guard = ConnectionGuard.install((DuplexChannel) channel, limits);
      writer = new SocketWriter(guard);
    }
  }

  @AfterEach
  void close() throws IOException {
    peer.close();
    loops.close();
  }

  /** Call on the channel's thread. */
  private void write(int length) throws IOException {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    sent.write(bytes);
    writer.write(batch -> batch.write(bytes));
  }

  private <T> T onItsThread(Callable<T> work) throws Exception {
    return guard.channel.eventLoop().submit(work).get();
  }

  /** Makes room in the socket before the channel's thread can notice, and then writes again. */
  private byte[] overfillThenReadThenWrite() throws IOException {
    while (guard.unsentBytes() == 0) {
      write(3 * SocketWriter.BATCH_BYTES);
    }
    byte[] taken = peer.getInputStream().readNBytes(sent.size() - (int) guard.unsentBytes());
    write(100);
    return taken;
  }

  @Test
  void aBatchNeverOvertakesWhatTheSocketHasLeft() throws Exception {
    ByteArrayOutputStream received = new ByteArrayOutputStream();

    received.write(onItsThread(this::overfillThenReadThenWrite));
    received.write(peer.getInputStream().readNBytes(sent.size() - received.size()));

    assertThat(received.toByteArray()).isEqualTo(sent.toByteArray());
  }

  @Test
  void aWriteToABrokenSocketClosesTheConnection() throws IOException {
    peer.setSoLinger(true, 0);
    peer.close();

    await()
        .until(
            () ->
                onItsThread(
                    () -> {
                      write(100);
                      return !guard.channel.isActive();
                    }));
  }
}
