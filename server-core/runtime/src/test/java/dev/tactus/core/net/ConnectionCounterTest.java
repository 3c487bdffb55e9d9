package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class ConnectionCounterTest {
  private final ConnectionCounter counter = new ConnectionCounter(SmallLimits.LIMITS);

  private static InetAddress remote(int last) throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, (byte) last});
  }

  @Test
  void anAddressHasItsOwnLimitAndLeavingMakesRoom() throws UnknownHostException {
    assertThat(counter.tryCharge(remote(1))).isTrue();
    assertThat(counter.tryCharge(remote(1))).isTrue();
    assertThat(counter.tryCharge(remote(1))).isFalse();
    assertThat(counter.tryCharge(remote(2))).isTrue();

    counter.refund(remote(1));
    assertThat(counter.tryCharge(remote(1))).isTrue();
  }

  @Test
  void aRefusalByEitherLimitCountsAgainstNeither() throws UnknownHostException {
    ConnectionCounter both = new ConnectionCounter(2, 1);
    assertThat(both.tryAdmit(remote(1))).isTrue();
    assertThat(both.tryAdmit(remote(1))).isFalse();
    assertThat(both.tryAdmit(remote(2))).isTrue();
    assertThat(both.tryAdmit(remote(3))).isFalse();

    both.release(remote(1));
    assertThat(both.tryAdmit(remote(3))).isTrue();
  }

  @Test
  void anIpv6NetworkIsOneAddress() {
    assertThat(counter.tryCharge(TrustedProxies.parse("2001:db8:0:1::1"))).isTrue();
    assertThat(counter.tryCharge(TrustedProxies.parse("2001:db8:0:1:ffff::2"))).isTrue();
    assertThat(counter.tryCharge(TrustedProxies.parse("2001:db8:0:1::3"))).isFalse();
    assertThat(counter.tryCharge(TrustedProxies.parse("2001:db8:0:2::1"))).isTrue();

    counter.refund(TrustedProxies.parse("2001:db8:0:1::1"));
    assertThat(counter.tryCharge(TrustedProxies.parse("2001:db8:0:1::3"))).isTrue();
  }

  @Test
  void ipv4AddressesStayApartInTheirIpv6Form() {
    for (int last = 1; last <= 3; last++) {
      assertThat(counter.tryCharge(TrustedProxies.parse("::ffff:192.0.2." + last))).isTrue();
    }
  }

  @Test
  void loopbackIsHeldOnlyByTheTotal() {
    for (int i = 0; i < 4; i++) {
      assertThat(counter.tryEnter()).isTrue();
      assertThat(counter.tryCharge(InetAddress.getLoopbackAddress())).isTrue();
    }
    assertThat(counter.tryEnter()).isFalse();
    assertThat(counter.total()).isEqualTo(4);

    counter.leave();
    assertThat(counter.tryEnter()).isTrue();
  }
}
