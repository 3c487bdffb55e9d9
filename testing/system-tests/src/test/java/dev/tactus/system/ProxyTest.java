package dev.tactus.system;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests play the proxy, on loopback. The clients' addresses are only text in its headers. */
class ProxyTest {
  @AutoClose private static ServerProcess server;
  private static SelfSigned certificate;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    certificate = SelfSigned.in(folder);
    server =
        Switchboard.installedOn(folder)
            .conf(
                """
        listeners:
          web: {transport: websocket, port: 0, trusted_proxies: [127.0.0.0/8]}
          tcp: {port: 0, trusted_proxies: [127.0.0.1], proxy_protocol: true}
          wss: {transport: websocket, port: 0, trusted_proxies: [127.0.0.1], proxy_protocol: true,
                tls: {certificate: '%s', key: '%s'}}
          otherweb: {transport: websocket, port: 0, trusted_proxies: [10.0.0.0/8]}
          othertcp: {port: 0, trusted_proxies: [10.0.0.0/8], proxy_protocol: true}
        limits: {connections_per_address: 2, request_timeout: 3s}
        """
                    .formatted(certificate.certificate(), certificate.key()));
    server.start();
  }

  private static String addressOf(WireClient client) throws IOException {
    return client.request(7, 10).at("/data/address").asText();
  }

  private static WireClient forwarded(String listener, String hops) throws IOException {
    return WireClient.webSocket(server.port(listener), "X-Forwarded-For: " + hops);
  }

  private static byte[] version1(String client) {
    return ("PROXY TCP4 " + client + " 192.0.2.200 4711 443\r\n").getBytes(US_ASCII);
  }

  private static byte[] version2(String hexAfterSignature) {
    return HexFormat.of().parseHex("0d0a0d0a000d0a515549540a" + hexAfterSignature);
  }

  private static WireClient proxied(String listener, byte[] header) throws IOException {
    WireClient client = WireClient.pack(server.port(listener));
    client.wire.write(header);
    return client;
  }

  @Test
  void theLimitCountsTheForwardedAddressOnEveryListener() throws IOException {
    try (WireClient first = forwarded("web", "198.51.100.1, 192.0.2.1");
        WireClient other = forwarded("web", "192.0.2.2")) {
      assertThat(addressOf(first)).isEqualTo("192.0.2.1");
      assertThat(addressOf(other)).isEqualTo("192.0.2.2");
      try (WireClient second = proxied("tcp", version1("192.0.2.1"))) {
        assertThat(addressOf(second)).isEqualTo("192.0.2.1");

        assertThatThrownBy(() -> forwarded("web", "198.51.100.2, 192.0.2.1"))
            .hasMessageStartingWith("HTTP/1.1 429");
        try (WireClient third = proxied("tcp", version1("192.0.2.1"))) {
          assertThat(third.untilClosed()).isEmpty();
        }
        server.awaitLog("from 192.0.2.1: over limits.connections_per_address");
      }
      await()
          .atMost(TactusCommand.PATIENCE)
          .ignoreExceptions()
          .untilAsserted(() -> forwarded("web", "192.0.2.1").close());
    }
  }

  @Test
  void aRequestMayComeInOnePacketWithTheBinaryHeader() throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      byte[] header = version2("2111000c" + "c0000203" + "c00002c8" + "126701bb");
      byte[] request =
          client.wire.frame("{\"type\":7,\"action\":10,\"index\":1}".getBytes(US_ASCII));
      client.wire.write(
          ByteBuffer.allocate(header.length + request.length).put(header).put(request).array());

      assertThat(client.reply(1).at("/data/address").asText()).isEqualTo("192.0.2.3");
    }
  }

  @Test
  void theHeaderComesBeforeTls() throws IOException {
    Socket plain = Wire.connect(server.port("wss"));
    plain.getOutputStream().write(version1("192.0.2.4"));
    Socket secure =
        certificate
            .trust()
            .getSocketFactory()
            .createSocket(plain, "127.0.0.1", plain.getPort(), true);

    try (WireClient client =
        new WireClient(new WebSocketWire(secure, "X-Forwarded-For: 198.51.100.1"))) {
      assertThat(addressOf(client)).isEqualTo("192.0.2.4");
    }
  }

  @Test
  void aProxyThatNamesNoClientIsTheClient() throws IOException {
    try (WireClient local = proxied("tcp", version2("20000000"));
        WireClient bare = WireClient.webSocket(server.webPort())) {
      assertThat(addressOf(local)).isEqualTo("127.0.0.1");
      assertThat(addressOf(bare)).isEqualTo("127.0.0.1");
    }
  }

  @Test
  void aPeerThatIsNotTrustedIsNotBelieved() throws IOException {
    try (WireClient web = forwarded("otherweb", "192.0.2.5");
        WireClient direct = WireClient.pack(server.port("othertcp"));
        WireClient claiming = proxied("othertcp", version1("192.0.2.5"))) {
      assertThat(addressOf(web)).isEqualTo("127.0.0.1");
      assertThat(addressOf(direct)).isEqualTo("127.0.0.1");
      assertThat(claiming.untilClosed()).isEmpty();
    }
  }

  @Test
  void aBrokenOrMissingHeaderEndsTheConnection() throws IOException {
    try (WireClient silent = WireClient.pack(server.tcpPort());
        WireClient broken = proxied("tcp", version1("nobody"))) {
      assertThatThrownBy(() -> forwarded("web", "nobody")).hasMessageStartingWith("HTTP/1.1 400");
      assertThat(broken.untilClosed()).isEmpty();
      assertThat(silent.untilClosed()).isEmpty();
    }
  }
}
