package dev.tactus.system;

import static dev.tactus.system.NetworkTest.FRAME_LIMIT;
import static dev.tactus.system.Switchboard.TYPE;
import static dev.tactus.system.Switchboard.WHO;
import static dev.tactus.system.Switchboard.echoOfLength;
import static dev.tactus.system.Switchboard.http;
import static dev.tactus.system.Switchboard.outcome;
import static dev.tactus.system.WebSocketWire.BINARY;
import static dev.tactus.system.WebSocketWire.CLOSE;
import static dev.tactus.system.WebSocketWire.CONTINUATION;
import static dev.tactus.system.WebSocketWire.LAST;
import static dev.tactus.system.WebSocketWire.PING;
import static dev.tactus.system.WebSocketWire.PONG;
import static dev.tactus.system.WebSocketWire.TEXT;
import static dev.tactus.system.WebSocketWire.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.system.WebSocketWire.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to WebSocket and HTTP. It runs on the node of {@link NetworkTest}. */
abstract class WebListenerChecks {
  private final ServerProcess server;
  private final SelfSigned tls;
  private final List<WireClient> clients;

  /** Whatever is added to {@code clients} is closed after each test. */
  WebListenerChecks(ServerProcess server, SelfSigned tls, List<WireClient> clients) {
    this.server = server;
    this.tls = tls;
    this.clients = clients;
  }

  private WireClient connect() throws IOException {
    WireClient client = WireClient.webSocket(server.webPort());
    clients.add(client);
    return client;
  }

  @Test
  void aWebSocketMessageMayComeInFragmentsAroundAPing() throws IOException {
    WireClient client = connect();
    WebSocketWire socket = (WebSocketWire) client.wire;
    byte[] body =
        "{\"type\":7,\"action\":1,\"index\":1,\"data\":{\"text\":\"😀\"}}".getBytes(UTF_8);
    int insideTheEmoji = body.length - 5;
    socket.write(frame(TEXT, Arrays.copyOf(body, insideTheEmoji)));
    socket.write(frame(LAST | PING, new byte[] {42}));
    assertThat(socket.readFrame())
        .isEqualTo(new Frame(LAST | PONG, ByteBuffer.wrap(new byte[] {42})));
    socket.write(frame(LAST | CONTINUATION, Arrays.copyOfRange(body, insideTheEmoji, body.length)));
    assertThat(client.next().at("/data/text").asText()).isEqualTo("😀");
  }

  @Test
  void aWebSocketClosesWithTheStatusThatSaysWhy() throws IOException {
    byte[] half = new byte[FRAME_LIMIT / 2 + 1];
    assertThat(closeStatusAfter(frame(LAST | CLOSE, new byte[] {0x03, (byte) 0xE9})))
        .isEqualTo(1001);
    assertThat(closeStatusAfter(frame(LAST | CONTINUATION, new byte[1]))).isEqualTo(1002);
    assertThat(closeStatusAfter(frame(LAST | CLOSE, new byte[] {0x13, (byte) 0x88})))
        .as("the status 5000")
        .isEqualTo(1002);
    assertThat(closeStatusAfter(new byte[] {(byte) (LAST | TEXT), 1, 'x'}))
        .as("no mask")
        .isEqualTo(1002);
    assertThat(closeStatusAfter(frame(LAST | 0x40 | TEXT, new byte[1])))
        .as("a reserved bit")
        .isEqualTo(1002);
    assertThat(closeStatusAfter(frame(LAST | PING, new byte[126]))).isEqualTo(1002);
    assertThat(closeStatusAfter(frame(LAST | TEXT, new byte[] {(byte) 0xFF}))).isEqualTo(1007);
    assertThat(closeStatusAfter(frame(BINARY, half), frame(LAST | CONTINUATION, half)))
        .isEqualTo(1009);
    assertThat(closeStatusAfter(Arrays.copyOf(frame(LAST | TEXT, new byte[FRAME_LIMIT + 1]), 14)))
        .isEqualTo(1009);
  }

  /** It is more than the sockets hold, so the write would fail if the node just closed. */
  @ParameterizedTest
  @ValueSource(strings = {"web", "wss"})
  void aClientThatIsStillSendingLearnsWhyItIsClosed(String listener) throws IOException {
    byte[] huge = frame(LAST | BINARY, new byte[12 << 20]);
    SocketFactory sockets =
        listener.equals("wss") ? tls.trust().getSocketFactory() : SocketFactory.getDefault();
    try (WebSocketWire socket = new WebSocketWire(Wire.connect(sockets, server.port(listener)))) {
      socket.write(huge);
      assertThat(socket.readFrame().payload().getShort()).isEqualTo((short) 1009);
      assertThat(socket.input.read()).isEqualTo(-1);
    }
  }

  @Test
  void framesThatComeWithTheUpgradeAreNotLost() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(upgrade("AAECAwQFBgcICQoLDA0ODw=="));
    bytes.write(frame(LAST | TEXT, "{\"type\":1001,\"action\":1,\"index\":77}".getBytes(UTF_8)));
    bytes.write(frame(LAST | CLOSE, new byte[0]));
    assertThat(answerTo(bytes.toByteArray())).startsWith("HTTP/1.1 101").contains("\"index\":77");
  }

  @Test
  void anUpgradeNeedsAProperKey() throws IOException {
    assertThat(answerTo(upgrade("short"))).startsWith("HTTP/1.1 400").contains("16 bytes");
  }

  private static byte[] upgrade(String key) {
    return """
        GET /ws HTTP/1.1\r
        Host: localhost\r
        Upgrade: WebSocket\r
        Connection: keep-alive, Upgrade\r
        Sec-WebSocket-Version: 13\r
        Sec-WebSocket-Key: %s\r
        \r
        """
        .formatted(key)
        .getBytes(UTF_8);
  }

  private String answerTo(byte[] request) throws IOException {
    try (Socket socket = Wire.connect(server.webPort())) {
      socket.getOutputStream().write(request);
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void theEndOfTlsEndsAConnectionWhoseTcpStaysOpen() throws IOException {
    try (Socket plain = Wire.connect(server.port("wss"))) {
      Socket layered =
          tls.trust()
              .getSocketFactory()
              .createSocket(plain, "127.0.0.1", plain.getPort(), /* autoClose= */ false);
      WebSocketWire socket = new WebSocketWire(layered);
      layered.shutdownOutput();
      assertThat(socket.readFrame().kind()).isEqualTo(LAST | CLOSE);
    }
  }

  private int closeStatusAfter(byte[]... frames) throws IOException {
    WebSocketWire socket = (WebSocketWire) connect().wire;
    for (byte[] frame : frames) {
      socket.write(frame);
    }
    Frame last = socket.readFrame();
    assertThat(last.kind()).isEqualTo(LAST | CLOSE);
    assertThat(socket.read()).isEmpty();
    return last.payload().getShort();
  }

  @Test
  void theJdksWebSocketClientIsServedOverTls() {
    CompletableFuture<String> reply = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            reply.complete(text.toString());
            return null;
          }
        };
    WebSocket socket =
        HttpClient.newBuilder()
            .sslContext(tls.trust())
            .build()
            .newWebSocketBuilder()
            .buildAsync(URI.create("wss://127.0.0.1:" + server.port("wss") + "/ws?v=1"), listener)
            .join();
    socket.sendText(echoOfLength(200), true);
    assertThat(reply.join()).contains("\"code\":200");
    socket.abort();
  }

  @Test
  void originsAreCheckedOnlyWhereTheConfListsThem() throws IOException {
    int site = server.port("site");
    clients.add(WireClient.webSocket(site, "Origin: https://GAME.example"));
    clients.add(WireClient.webSocket(site));
    clients.add(WireClient.webSocket(server.webPort(), "Origin: https://other.example"));
    for (WireClient client : clients) {
      assertThat(outcome(client.request(TYPE, WHO))).isEqualTo("200");
    }
    for (String origin :
        List.of("https://game.example.other.example", "http://game.example", "null")) {
      assertThatThrownBy(() -> WireClient.webSocket(site, "Origin: " + origin))
          .hasMessageStartingWith("HTTP/1.1 403");
    }
  }

  @Test
  void httpRoutesGetTheQueryHeadersAndBody() throws IOException {
    assertThat(
            http(
                server.webPort(),
                "POST /hook?q=a|{é}%26",
                "X-Sign: abc",
                "Content-Length: 4",
                "",
                "body"))
        .startsWith("HTTP/1.1 201")
        .contains("X-Seen: abc")
        .endsWith("\r\n\r\na|{é}& body");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /json,200,'{\"text\":\"é\"}'",
    "GET /refuse,422,no_way",
    "GET /hook,404,no_route",
    "GET /ws,426,WebSocket",
    "GET /%zz,400,Bad request",
    "NONSENSE,400,Bad request"
  })
  void httpAnswersHaveTheirStatus(String line, int status, String text) throws IOException {
    assertThat(http(server.webPort(), line)).startsWith("HTTP/1.1 " + status).contains(text);
  }

  @Test
  void anHttpBodyOverTheFrameLimitIsRefusedUnread() throws IOException {
    assertThat(
            http(
                server.webPort(),
                "POST /hook",
                "Expect: 100-continue",
                "Content-Length: " + (FRAME_LIMIT + 1),
                "",
                ""))
        .startsWith("HTTP/1.1 413");
    String body = "x".repeat(12 << 20);
    assertThat(http(server.webPort(), "POST /hook", "Content-Length: " + body.length(), "", body))
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void anHttpHeadHasALength() throws IOException {
    int port = server.webPort();

    assertThat(http(port, "GET /" + "x".repeat(4000))).startsWith("HTTP/1.1 404");
    assertThat(http(port, "GET /" + "x".repeat(4096))).startsWith("HTTP/1.1 400");
    assertThat(http(port, "GET /x", "Cookie: " + "x".repeat(8100), "", ""))
        .startsWith("HTTP/1.1 404");
    assertThat(http(port, "GET /x", "Cookie: " + "x".repeat(8192), "", ""))
        .startsWith("HTTP/1.1 400");
    assertThat(http(port, "GET /x", "A: b\r\n".repeat(190), "")).startsWith("HTTP/1.1 404");
    assertThat(http(port, "GET /x", "A: b\r\n".repeat(200), "")).startsWith("HTTP/1.1 400");
  }
}
