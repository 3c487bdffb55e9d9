package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class PacketLinkTest {
  private static final long MILLISECOND = 1_000_000;

  private final PacketLink client = new PacketLink(PacketLink.Side.CLIENT);
  private final PacketLink server = new PacketLink(PacketLink.Side.SERVER);
  private byte[] written;
  private long now;

  private ByteBuffer write(PacketLink side, byte[]... messages) {
    PacketWriter writer =
        new PacketWriter(side, (packet, length) -> written = Arrays.copyOf(packet, length));
    Arrays.stream(messages).forEach(message -> writer.add(message, now));
    writer.send(now);
    return ByteBuffer.wrap(written);
  }

  private void pingPong() {
    server.read(write(client), now);
    client.read(write(server), now);
  }

  @Test
  void writesTheHeadAndTheLengthsAsTheProtocolHasThem() {
    write(client);
    write(client);
    server.read(write(client), now);
    now += 9 * MILLISECOND;
    write(server, new byte[] {2, 1}, new byte[130]);
    assertThat(HexFormat.of().formatHex(written))
        .isEqualTo("0001" + "0003" + "0001" + "09" + "020201" + "8201" + "00".repeat(130));
  }

  @Test
  void theRoundTripLeavesOutTheTimeForWhichThePacketWasHeld() {
    ByteBuffer ping = write(client);
    server.read(ping, now += 20 * MILLISECOND);
    now += 100 * MILLISECOND;
    ByteBuffer answer = write(server);
    client.read(answer, now += 30 * MILLISECOND);
    assertThat(client.roundTrip()).isEqualTo(50 * MILLISECOND);

    server.read(write(client), now);
    now += 3000 * MILLISECOND;
    client.read(write(server), now);
    assertThat(client.roundTrip()).as("after too long to tell").isEqualTo(50 * MILLISECOND);
  }

  @Test
  void aClientWaitsOnlyForAnswersToItsPings() {
    assertThat(client.isFlowing(now)).isFalse();
    pingPong();
    write(client, new byte[] {3});
    assertThat(client.flowsUntil()).isEqualTo(PacketLink.NEVER);
    write(client);
    now += 699 * MILLISECOND;
    write(client);
    assertThat(client.isFlowing(now)).isTrue();
    assertThat(client.isFlowing(now + MILLISECOND)).isFalse();
  }

  @Test
  void numbersAndLossHoldAcrossTheWrap() {
    for (int i = 1; i <= 140_001; i++) {
      ByteBuffer packet = write(client);
      if (i % 10 != 0) {
        assertThat(server.read(packet, now)).isEqualTo(i);
        client.read(write(server), now);
      }
    }
    assertThat(client.answered()).isEqualTo(140_001);
    assertThat(client.sentLoss()).isCloseTo(0.1, within(0.01));
    assertThat(server.receivedLoss()).isCloseTo(0.1, within(0.01));
    assertThat(client.receivedLoss()).isZero();
  }

  @Test
  void anOvertakenPacketIsNoLossAndNoAnswer() {
    pingPong();
    server.read(write(client), now);
    ByteBuffer overtaken = write(server);
    pingPong();
    assertThat(client.read(overtaken, now)).isEqualTo(2);
    assertThat(client.answered()).isEqualTo(3);
    assertThat(client.receivedLoss()).isZero();
  }
}
