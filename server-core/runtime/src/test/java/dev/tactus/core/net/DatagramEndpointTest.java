package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Connection;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.ConfReader;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatagramEndpointTest {
  private static List<DatagramEndpoint> resolve(String yaml, String... overrides) {
    return DatagramEndpoint.resolve(
        new ConfReader(Path.of("."), Map.of()).parse(yaml, "test", List.of(overrides)));
  }

  private static List<String> addresses(String yaml, String... overrides) {
    return resolve(yaml, overrides).stream().map(each -> each.bind() + ":" + each.port()).toList();
  }

  @Test
  void theDefaultsAreOnLoopback() {
    assertThat(addresses("")).containsExactly("127.0.0.1:15888", "127.0.0.1:15889");
  }

  @Test
  void whatIsLeftOutComesFromTheSibling() {
    String[] moved = {
      "listeners.tcp.port=0",
      "listeners.web.port=7",
      "listeners.web.bind=0.0.0.0",
      "listeners.web.origins=https://game.example"
    };
    assertThat(addresses("", moved)).containsExactly("127.0.0.1:0", "0.0.0.0:7");
    assertThat(resolve("", moved).get(1).origins()).containsExactly("https://game.example");
    assertThat(addresses("", "listeners.udp.port=15889", "listeners.udp.bind=::1"))
        .startsWith("::1:15889");
  }

  @Test
  void withNoSiblingItTakesAFreePortBesideTheOtherListeners() {
    assertThat(addresses("listeners: {web: {}, udp: {}}", "listeners.web.bind=10.0.0.5"))
        .containsExactly("10.0.0.5:0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          transport: udp, codec: json           | a.codec applies only to transport: tcp or websocket
          transport: webtransport, framing: x   | a.framing applies only to
          transport: udp, origins: [x]          | a.origins applies only to transport: websocket or webtransport
          transport: udp, trusted_proxies: [x]  | a.trusted_proxies applies only to
          transport: udp, tls: {certificate: x, key: x} | a.tls applies only to
          transport: webtransport, tls: {certificate: x, key: x} | listeners.a.tls.key:
          port: 1, public_host: x               | a.public_host applies only to transport: udp or webtransport
          transport: udp, public_host: 'x:80'   | a.public_host must be a name or an IP address
          transport: udp, public_host: 0.0.0.0  | a.public_host is where clients send to
          transport: udp, public_port: 0        | a.public_port must be from 1 to 65535
          transport: udp, port: -1              | a.port must be from 0 to 65535
          transport: udp, port: 1}, b: {transport: webtransport, port: 1 | b.port is 1, and so is
          """)
  void aMistakeNamesItsKey(String keys, String message) {
    assertThatThrownBy(() -> resolve("listeners: {a: {" + keys + "}}"))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, , false, ::1, 127.0.0.1",
    "127.0.0.1, , false, 10.0.0.9, not offered",
    "127.0.0.1, gate.example, false, 203.0.113.9, gate.example",
    "0.0.0.0, , false, 203.0.113.9, none",
    "10.0.0.5, , false, 192.168.1.9, 10.0.0.5",
    "10.0.0.5, , false, 203.0.113.9, none",
    "100.64.0.5, , false, 203.0.113.9, none",
    "fd00::5, , false, 2001:db8::9, none",
    "2001:db8::5, , false, fe80:0:0:0:0:0:0:9%2, 2001:db8::5",
    "198.51.100.5, , false, 203.0.113.9, 198.51.100.5",
    "198.51.100.5, , true, 203.0.113.9, none"
  })
  void aTicketNamesAHostThatItsClientCanReach(
      String bind, String publicHost, boolean hasCertificate, String from, String named)
      throws UnknownHostException {
    AddressedListener listener =
        new AddressedListener(
            channel -> Map.of(), InetAddress.getByName(bind), publicHost, 1, hasCertificate);
    Connection client = new Connection(1, "tcp", from);
    assertThat(
            listener.isReachableBy(client)
                ? listener.hostFor(client).orElse("none")
                : "not offered")
        .isEqualTo(named);
  }
}
