package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.packets.SrtpReceiver.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class SrtpTest {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /** The master key and salt of RFC 3711's appendix B.3. */
  private static final byte[] MASTER =
      HEX.parseHex("E1F97A0D3E018BE0D64FA32C06DE4139" + "0EC675AD498AFEEBB6960B3AABE6");

  private static final byte[] PAYLOAD = HEX.parseHex("00112233445566778899");

  private final SrtpSender sender = new SrtpSender(MASTER, 7);
  private final SrtpReceiver receiver = new SrtpReceiver(MASTER);

  @Test
  void givesTheKeystreamOfAppendixB2() {
    byte[] stream = new byte[65_282 * 16];
    new CounterMode(
            HEX.parseHex("2B7E151628AED2A6ABF7158809CF4F3C"),
            HEX.parseHex("F0F1F2F3F4F5F6F7F8F9FAFBFCFD"))
        .apply(0, 0, stream, 0, stream.length);
    assertThat(HEX.formatHex(stream, 0, 48))
        .isEqualTo(
            "E03EAD0935C95E80E166B16DD92B4EB4"
                + "D23513162B02D0F72A43A2FE4A5F97AB"
                + "41E95B3BB0A2E8DD477901E4FCA894C0");
    assertThat(HEX.formatHex(stream, stream.length - 48, stream.length))
        .isEqualTo(
            "EC8CDF7398607CB0F2D21675EA9EA1E4"
                + "362B7C3C6773516318A077D7FC5073AE"
                + "6A2CC3787889374FBEB4C81B17BA6C44");
  }

  @Test
  void derivesTheKeysOfAppendixB3() {
    assertThat(HEX.formatHex(Srtp.derive(MASTER, 0, 16)))
        .isEqualTo("C61E7A93744F39EE10734AFE3FF7A087");
    assertThat(HEX.formatHex(Srtp.derive(MASTER, 2, 14))).isEqualTo("30CBBC08863D8C85D49DB34A9AE1");
    assertThat(HEX.formatHex(Srtp.derive(MASTER, 1, 20)))
        .isEqualTo("CEBE321F6FF7716B6FD4AB49AF256A156D38BAA4");
  }

  @Test
  void refusesADatagramWithAnyOneBitChangedAndThenTakesTheRealOne() {
    byte[] real = next();
    for (int bit = 0; bit < real.length * 8; bit++) {
      byte[] changed = real.clone();
      changed[bit / 8] ^= (byte) (1 << bit % 8);
      assertThat(take(changed)).as("bit %d", bit).isEqualTo(Verdict.FORGED);
    }
    assertThat(receiver.unprotect(real, real.length)).isEqualTo(Verdict.NEWEST);
    assertThat(Arrays.copyOfRange(real, 12, real.length - 10)).isEqualTo(PAYLOAD);
  }

  @Test
  void refusesADatagramThatIsCutShortOrTooLong() {
    byte[] real = next();
    for (int length = 0; length < real.length; length++) {
      assertThat(take(Arrays.copyOf(real, length)))
          .isEqualTo(length < Srtp.OVERHEAD_BYTES ? Verdict.TRUNCATED : Verdict.FORGED);
    }
    assertThat(take(Arrays.copyOf(real, Srtp.MAX_DATAGRAM_BYTES + 1))).isEqualTo(Verdict.OVERSIZED);
  }

  @Test
  void takesALateDatagramOnceWithinTheWindowAlsoOverARollover() {
    List<byte[]> all = new ArrayList<>();
    while (all.size() < 66_000) {
      all.add(next());
    }
    assertThat(take(all.get(30_000))).isEqualTo(Verdict.NEWEST);
    assertThat(take(all.get(60_000))).isEqualTo(Verdict.NEWEST);
    assertThat(take(all.get(65_999))).isEqualTo(Verdict.NEWEST);
    assertThat(take(all.get(65_999))).isEqualTo(Verdict.REPLAYED);
    int edge = 65_999 - SrtpReceiver.REPLAY_WINDOW;
    assertThat(take(all.get(edge - 1))).isEqualTo(Verdict.REPLAYED);
    assertThat(take(all.get(edge))).isEqualTo(Verdict.REPLAYED);
    for (byte[] late : all.subList(edge + 1, 65_999)) {
      assertThat(take(late)).isEqualTo(Verdict.LATE);
      assertThat(take(late)).isEqualTo(Verdict.REPLAYED);
    }
    // Its sequence number now means an index after the rollover, under which its tag is wrong.
    assertThat(take(all.get(1000))).isEqualTo(Verdict.FORGED);
  }

  private byte[] next() {
    byte[] datagram = new byte[PAYLOAD.length + Srtp.OVERHEAD_BYTES];
    sender.protect(Srtp.PACKET, PAYLOAD, PAYLOAD.length, datagram);
    return datagram;
  }

  private Verdict take(byte[] datagram) {
    return receiver.unprotect(datagram.clone(), datagram.length);
  }
}
