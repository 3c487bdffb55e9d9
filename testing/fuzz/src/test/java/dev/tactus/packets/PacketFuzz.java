package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.tactus.fuzz.Seeds;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The input is a series of packets, each after a byte that gives its length. */
class PacketFuzz {
  static Stream<byte[]> seeds() {
    return Seeds.hex(
        "07 0001 0001 0001 00  0b 0002 0002 0002 05 03 030101",
        "0e 0001 0000 0000 00 06 0700010102aa  0e 0002 0001 0001 ff 06 0700010002bb",
        "09 ffff 0000 0000 00 8001");
  }

  @MethodSource("seeds")
  @FuzzTest
  void whatAHeadClaimsStaysWithinWhatWasSent(byte[] input) {
    PacketLink link = new PacketLink(PacketLink.Side.SERVER);
    PacketWriter writer = new PacketWriter(link, (packet, length) -> {});
    Fragments fragments = new Fragments();
    ByteBuffer rest = ByteBuffer.wrap(input);
    for (long now = 0; rest.hasRemaining(); now += 10_000_000) {
      writer.send(now);
      int length = Math.min(Byte.toUnsignedInt(rest.get()), rest.remaining());
      ByteBuffer packet = rest.slice(rest.position(), length);
      rest.position(rest.position() + length);
      boolean isAccepted = link.read(packet, now) != PacketLink.MALFORMED;
      while (isAccepted && packet.hasRemaining()) {
        byte[] message = Packets.nextMessage(packet);
        byte[] whole = Fragments.isFragment(message) ? fragments.join(message) : message;
        assertThat(whole == null ? 1 : whole.length).isBetween(1, Fragments.MAX_MESSAGE_BYTES);
      }
      assertThat(link.answered()).isBetween(link.delivered(), link.sent());
      assertThat(link.roundTrip()).isBetween(-1L, now);
      assertThat(link.sentLoss()).isBetween(0.0, 1.0);
      assertThat(link.receivedLoss()).isBetween(0.0, 1.0);
    }
  }
}
