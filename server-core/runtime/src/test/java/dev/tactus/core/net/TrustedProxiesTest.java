package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustedProxiesTest {
  private final TrustedProxies proxies =
      new TrustedProxies("web", List.of("10.0.0.0/8", "127.0.0.1", "fd00::/8"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      127.0.0.1 | 192.0.2.1                        | 192.0.2.1
      127.0.0.1 | ''                               | 127.0.0.1
      127.0.0.2 | 192.0.2.1                        | 127.0.0.2
      10.1.2.3  | 192.0.2.9, 192.0.2.1, 10.0.0.7   | 192.0.2.1
      10.1.2.3  | nonsense,192.0.2.1               | 192.0.2.1
      10.1.2.3  | 10.0.0.8, 10.0.0.7               | 10.0.0.8
      fd00::1   | 192.0.2.1:4711                   | 192.0.2.1
      fd00::1   | [2001:db8::1]:4711               | 2001:db8::1
      fd00::1   | 2001:db8::1, ::ffff:10.0.0.7     | 2001:db8::1
      fe00::1   | 192.0.2.1                        | fe00::1
      """)
  void theClientIsTheLastHopThatIsNotTrusted(String peer, String header, String client)
      throws IOException {
    assertThat(proxies.clientBehind(InetAddress.getByName(peer), header))
        .isEqualTo(InetAddress.getByName(client));
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "10.0.0.0/33", "10.0.0.0/", "10.0.0", ""})
  void aWrongRangeIsNamed(String range) {
    assertThatThrownBy(() -> new TrustedProxies("web", List.of(range)))
        .hasMessageContaining("listeners.web.trusted_proxies: '" + range + "'");
  }
}
