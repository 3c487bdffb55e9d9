package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class HeadcountTest {
  private final Headcount headcount = new Headcount(SmallLimits.LIMITS);

  private static InetAddress remote(int last) throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, (byte) last});
  }

  @Test
  void anAddressHasItsOwnLimitAndLeavingMakesRoom() throws UnknownHostException {
    assertThat(headcount.tryCharge(remote(1))).isTrue();
    assertThat(headcount.tryCharge(remote(1))).isTrue();
    assertThat(headcount.tryCharge(remote(1))).isFalse();
    assertThat(headcount.tryCharge(remote(2))).isTrue();

    headcount.refund(remote(1));
    assertThat(headcount.tryCharge(remote(1))).isTrue();
  }

  @Test
  void loopbackIsHeldOnlyByTheTotal() {
    for (int i = 0; i < 4; i++) {
      assertThat(headcount.tryEnter()).isTrue();
      assertThat(headcount.tryCharge(InetAddress.getLoopbackAddress())).isTrue();
    }
    assertThat(headcount.tryEnter()).isFalse();
    assertThat(headcount.total()).isEqualTo(4);

    headcount.leave();
    assertThat(headcount.tryEnter()).isTrue();
  }
}
