package dev.tactus.core.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.tactus.fuzz.Allocation;
import dev.tactus.fuzz.Seeds;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class ForwardedForFuzz {
  private static final TrustedProxies PROXIES =
      new TrustedProxies("web", List.of("10.0.0.0/8", "fd00::/8"));
  private static final InetAddress PROXY = TrustedProxies.parse("10.0.0.1");
  private static final InetAddress CLIENT = TrustedProxies.parse("192.0.2.1");

  static Stream<byte[]> seeds() {
    return Seeds.text(
        "192.0.2.9:4711, 10.0.0.7", "[2001:db8::1]:80,fd00::2%1", "::ffff:10.0.0.7,,", "unknown");
  }

  @MethodSource("seeds")
  @FuzzTest
  void aClientCannotChooseItsAddress(byte[] bytes) {
    String header = new String(bytes, ISO_8859_1);
    assertThat(PROXIES.clientBehind(CLIENT, header)).isEqualTo(CLIENT);
    assertThat(PROXIES.clientBehind(PROXY, header + ", 192.0.2.1")).isEqualTo(CLIENT);

    InetAddress client;
    try {
      client = Allocation.bounded(bytes, () -> PROXIES.clientBehind(PROXY, header));
    } catch (IllegalArgumentException malformed) {
      return;
    }
    assertThat(PROXIES.clientBehind(PROXY, client.getHostAddress())).isEqualTo(client);
  }
}
