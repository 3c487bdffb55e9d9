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
    assertThat(headcount.enter(remote(1))).isNull();
    assertThat(headcount.enter(remote(1))).isNull();
    assertThat(headcount.enter(remote(1))).isEqualTo("limits.connections_per_address");
    assertThat(headcount.enter(remote(2))).isNull();
    assertThat(headcount.total()).isEqualTo(3);

    headcount.leave(remote(1));
    assertThat(headcount.enter(remote(1))).isNull();
  }

  @Test
  void loopbackIsHeldOnlyByTheTotal() throws UnknownHostException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (int i = 0; i < 4; i++) {
      assertThat(headcount.enter(loopback)).isNull();
    }
    assertThat(headcount.enter(loopback)).isEqualTo("limits.connections");
    assertThat(headcount.enter(remote(1))).isEqualTo("limits.connections");

    headcount.leave(loopback);
    assertThat(headcount.enter(remote(1))).isNull();
  }
}
