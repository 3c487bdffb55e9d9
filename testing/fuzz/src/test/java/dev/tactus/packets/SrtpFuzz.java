package dev.tactus.packets;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.tactus.fuzz.Seeds;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class SrtpFuzz {
  private static final byte[] KEY = new byte[Srtp.MASTER_BYTES];

  static Stream<byte[]> seeds() {
    return Seeds.hex(
        "8060 0001 00000000 00000007 00010000000000 00112233445566778899",
        "0001 0000 ffff 7fff 7fff fc01 0400 fc00");
  }

  /**
   * The input comes as a datagram, which is refused. Then each two of its bytes move the index of
   * an authentic one, which is accepted unless it is a repeat or too old.
   */
  @MethodSource("seeds")
  @FuzzTest
  void onlyWhatIsAuthenticIsAcceptedAndOnlyOnce(byte[] input) {
    SrtpReceiver receiver = new SrtpReceiver(KEY);
    byte[] forged = input.clone();
    assertThat(receiver.unprotect(forged, forged.length).isAccepted()).isFalse();
    assertThat(forged).isEqualTo(input);

    Srtp keys = new Srtp(KEY);
    Set<Long> accepted = new HashSet<>();
    long highest = 0;
    for (ByteBuffer steps = ByteBuffer.wrap(input); steps.remaining() >= 2; ) {
      long index = Math.max(0, highest + steps.getShort());
      byte[] datagram =
          Arrays.copyOf(new byte[] {Srtp.VERSION, 96, (byte) (index >> 8), (byte) index}, 22);
      keys.appendTag(datagram, Srtp.HEADER_BYTES, index);
      boolean isFresh = index > highest - SrtpReceiver.REPLAY_WINDOW && accepted.add(index);
      assertThat(receiver.unprotect(datagram, datagram.length).isAccepted()).isEqualTo(isFresh);
      highest = Math.max(highest, index);
    }
  }
}
