package dev.tactus.core.datagram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PacketChannelTest {
  private static final byte[] STATE = {2, 1, 1};

  private final VirtualChannel path = new VirtualChannel(1);
  private final PacketChannel channel = path.channel;
  private final List<byte[]> arrived = new ArrayList<>();

  PacketChannelTest() {
    path.client = arrived::add;
  }

  @Test
  void aTicketOpensOneChannel() {
    path.advance(9_999);
    assertThat(channel.open(path)).isTrue();
    assertThat(channel.open(path)).isFalse();
    path.advance(60_000);
    assertThat(path.events).isEmpty();
  }

  @Test
  void aTicketExpires() {
    path.advance(10_000);
    assertThat(path.events).containsExactly("ended");
    assertThat(channel.open(path)).isFalse();
  }

  @Test
  void closingVoidsATicket() {
    channel.close();
    assertThat(channel.open(path)).isFalse();
  }

  @Test
  void aClosedChannelNeitherSendsNorHears() {
    path.flowing();
    assertThat(path.flowingChannels()).isOne();
    channel.send(STATE);
    channel.close();
    channel.close();
    path.writer.add(new byte[] {4}, path.clock.nanos());
    path.writer.flush(path.clock.nanos());
    path.advance(1000);
    assertThat(path.events).containsExactly(true, "ended", false, "path closed");
    assertThat(arrived).isEmpty();
    assertThat(path.heard).isEmpty();
    assertThat(path.flowingChannels()).isZero();
  }

  @Test
  void messagesThatAreSentTogetherShareAPacket() {
    path.flowing();
    int before = path.packetsSent;
    for (int i = 0; i < 10; i++) {
      channel.send(STATE);
    }
    path.advance(100);
    assertThat(arrived).hasSize(10);
    assertThat(path.packetsSent - before).isOne();
  }

  @Test
  void theLongestMessageArrivesThroughReorderingAndALongerOneIsRefused() {
    path.flowing();
    path.jitterMillis = 50;
    byte[] longest = new byte[DatagramChannel.MAX_MESSAGE_BYTES];
    new Random(1).nextBytes(longest);
    channel.send(longest);
    path.advance(100);
    assertThat(arrived).containsExactly(longest);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> channel.send(new byte[longest.length + 1]));
  }

  @Test
  void flowStopsAfterOneUnansweredPacketAndResumesAtAnAnswer() {
    path.flowing();
    path.advance(60_000);
    assertThat(path.events).as("while no answer is awaited").containsExactly(true);
    path.loss = 1;
    channel.send(STATE);
    path.advance(699);
    assertThat(path.events).containsExactly(true);
    path.advance(1);
    assertThat(path.events).containsExactly(true, false);
    path.loss = 0;
    for (int ping = 0; ping < 2; ping++) {
      path.writer.send(path.clock.nanos());
      path.advance(100);
    }
    assertThat(path.events).containsExactly(true, false, true);
  }

  @Test
  void aLongRoundTripGetsTwiceItsTimeAndIsReportedOnceASecond() {
    path.oneWayMillis = 400;
    path.flowing();
    path.advance(2000);
    path.roundTrips.clear();
    for (int tick = 0; tick < 100; tick++) {
      channel.send(STATE);
      path.advance(50);
    }
    path.advance(1000);
    assertThat(path.roundTrips).hasSize(5).containsOnly(800);
    path.loss = 1;
    channel.send(STATE);
    path.advance(1599);
    assertThat(path.events).containsExactly(true);
    path.advance(1);
    assertThat(path.events).containsExactly(true, false);
  }

  @Test
  void nothingWaitsForAFullSocket() {
    path.flowing();
    int before = path.packetsSent;
    path.isWritable = false;
    channel.send(new byte[5000]);
    path.writer.send(path.clock.nanos());
    path.advance(100);
    path.isWritable = true;
    path.advance(100);
    assertThat(path.packetsSent).isEqualTo(before);
    assertThat(path.dropped("slow_path")).isOne();
  }

  @Test
  void onlySoMuchWaitsForANetworkThreadThatIsHeldUp() {
    path.flowing();
    for (int i = 0; i < 200; i++) {
      channel.send(new byte[1024]);
    }
    path.advance(100);
    assertThat(arrived).hasSize(Outbox.MAX_BYTES / 1024);
    assertThat(path.dropped("slow_path")).isEqualTo(200 - arrived.size());
  }

  @Test
  void badPacketsAreCountedAndChangeNothing() {
    path.flowing();
    channel.receive(ByteBuffer.allocate(6));
    channel.receive(ByteBuffer.allocate(1101));
    List<String> malformed =
        List.of(
            "0009 7000 0001 00", // It names a packet that was never sent.
            "0009 0001 0001 00 0103 05aa", // Its second message is cut short.
            "0009 0001 0001 00 00", // Its message is empty.
            "0009 0001 0001 00 80", // Its length is cut short.
            "0009 0001 0001 00 0100"); // The handler refuses its message.
    for (String packet : malformed) {
      channel.receive(ByteBuffer.wrap(HexFormat.of().parseHex(packet.replace(" ", ""))));
    }
    assertThat(path.dropped("truncated")).isOne();
    assertThat(path.dropped("oversized")).isOne();
    assertThat(path.dropped("malformed")).isEqualTo(malformed.size());
    assertThat(path.heard).containsExactly(new byte[1]);
    assertThat(path.events).containsExactly(true);
  }

  @Test
  void packetsAndMessagesHaveARate() {
    int allowed = 200 + PacketExchange.SPARE_PER_SECOND;
    path.flowing();
    path.advance(1000);
    int before = path.packetsSent;
    for (int i = 0; i < 2000; i++) {
      path.writer.send(path.clock.nanos());
    }
    path.advance(2000);
    assertThat(path.packetsSent - before).isEqualTo(allowed);
    for (int i = 0; i < 2000; i++) {
      path.writer.add(new byte[] {3}, path.clock.nanos());
    }
    path.writer.flush(path.clock.nanos());
    path.advance(100);
    assertThat(path.heard).hasSize(allowed);
    assertThat(path.dropped("over_rate")).isEqualTo(2 * (2000 - allowed));
  }

  @Test
  void aSimulatedNetworkCarriesBothDirections() {
    path.datagrams.simulate((client, arrival) -> path.clock.after(Duration.ofMillis(40), arrival));
    path.flowing();
    assertThat(path.roundTrips).containsExactly(2 * 25 + 2 * 40);
  }
}
