package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Packet;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpChannelTest {
  private static final class Heard implements NodeChannel.Listener {
    final List<Object> events = new ArrayList<>();

    @Override
    public void onFrame(ByteString frame) {
      events.add(frame.size());
    }

    @Override
    public void onClosed(String cause) {
      events.add("closed: " + cause);
    }
  }

  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final TcpChannel tcp = new TcpChannel(channel, () -> ByteString.EMPTY);
  private final Heard heard = new Heard();

  @BeforeEach
  void open() {
    channel.freezeTime();
    tcp.open(Duration.ofSeconds(5), same -> heard);
    channel.pipeline().fireChannelActive();
  }

  private void receiveHead(int length) {
    channel.writeInbound(Unpooled.copyInt(length));
  }

  @Test
  void aStrangerSendsOnlyShortMessages() {
    receiveHead(1024);
    channel.writeInbound(Unpooled.wrappedBuffer(new byte[1024]));
    receiveHead(1025);

    assertThat(heard.events).startsWith(1024);
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void aStrangerHasOnlySoLongToProveItself() {
    channel.advanceTimeBy(4, TimeUnit.SECONDS);
    channel.runPendingTasks();
    assertThat(channel.isOpen()).isTrue();

    channel.advanceTimeBy(1, TimeUnit.SECONDS);
    channel.runPendingTasks();
    assertThat(channel.isOpen()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void aNodesMessageIsJudgedByItsHead(int bytesOver, boolean staysOpen) {
    tcp.trust();
    receiveHead((96 << 20) + bytesOver);

    assertThat(channel.isOpen()).isEqualTo(staysOpen);
  }

  @Test
  void aNodeThatDoesNotReadIsCongestedAndThenCutOff() {
    channel.unsafe().outboundBuffer().setUserDefinedWritability(1, false);
    Packet mebibyte =
        Packet.newBuilder().setBody(ByteString.copyFrom(new byte[(1 << 20) - 4])).build();

    for (int unsent = 1; unsent <= 257; unsent++) {
      assertThat(channel.isOpen()).isTrue();
      tcp.send(mebibyte);
      channel.runPendingTasks();
      assertThat(tcp.isCongested()).isEqualTo(unsent > 32);
    }
    assertThat(heard.events).containsExactly("closed: it has left 256 MiB unread");
  }
}
