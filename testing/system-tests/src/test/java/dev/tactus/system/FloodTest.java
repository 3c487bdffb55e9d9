package dev.tactus.system;

import static dev.tactus.system.Switchboard.COUNT_HELD;
import static dev.tactus.system.Switchboard.LONG_REPLY;
import static dev.tactus.system.Switchboard.RELEASE;
import static dev.tactus.system.Switchboard.TYPE;
import static dev.tactus.system.Switchboard.WHO;
import static dev.tactus.system.Switchboard.echoOfLength;
import static dev.tactus.system.Switchboard.outcome;
import static dev.tactus.system.WebSocketWire.BINARY;
import static dev.tactus.system.WebSocketWire.CLOSE;
import static dev.tactus.system.WebSocketWire.LAST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that would take all of a node's time or memory, under the default limits. */
class FloodTest {
  private static final int FRAME_LIMIT = 256 << 10;
  private static final String LISTENERS =
      """
      listeners:
        tcp: {port: 0}
        tls: {port: 0, tls: {certificate: "${CERTIFICATE}", key: "${KEY}"}}
        web: {transport: websocket, port: 0}
        wss: {transport: websocket, port: 0, tls: {certificate: "${CERTIFICATE}", key: "${KEY}"}}
      """;

  @AutoClose private static ServerProcess server;
  private static SelfSigned tls;

  private final List<Socket> sockets = new ArrayList<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    tls = SelfSigned.in(folder);
    server = Switchboard.installedOn(folder).conf(LISTENERS);
    server.env("CERTIFICATE", tls.certificate().toString()).env("KEY", tls.key().toString());
    server.start();
  }

  @AfterEach
  void theNodeStillTakesLoginsAndHasMetNoError() throws IOException {
    assertThat(outcome(player("tcp").request(TYPE, WHO))).isEqualTo("200");
    for (Socket socket : sockets) {
      socket.close();
    }
    assertThat(server.log()).doesNotContain("OutOf", "Exception");
  }

  private WireClient stranger(String listener) throws IOException {
    SocketFactory factory =
        listener.endsWith("s") ? tls.trust().getSocketFactory() : SocketFactory.getDefault();
    Socket socket = Wire.connect(factory, server.port(listener));
    sockets.add(socket);
    return new WireClient(
        listener.startsWith("w") ? new WebSocketWire(socket) : Wire.pack(socket, 0));
  }

  private WireClient player(String listener) throws IOException {
    WireClient client = stranger(listener);
    Map<String, String> guest = Map.of("method", "guest", "device", UUID.randomUUID().toString());
    assertThat(outcome(client.request(1001, 2, guest))).isEqualTo("200");
    return client;
  }

  private static byte[] repeated(byte[] frame, int times) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; i < times; i++) {
      bytes.writeBytes(frame);
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "tls", "web", "wss"})
  void aStrangerIsCutOffAtItsSixteenthError(String listener) throws IOException {
    WireClient client = stranger(listener);
    client.wire.write(repeated(client.wire.frame(new byte[] {'x'}), 5000));

    assertThat(client.untilClosed())
        .map(Switchboard::outcome)
        .hasSize(16)
        .containsOnly("400 bad_envelope");
  }

  @Test
  void failedLoginsAreErrors() throws IOException {
    WireClient client = stranger("tcp");
    for (int i = 0; i < 16; i++) {
      assertThat(outcome(client.request(1001, 2, Map.of("method", "none"))))
          .isEqualTo("401 unknown_method");
    }

    assertThat(client.untilClosed()).isEmpty();
  }

  @Test
  void theLargestMessagesPassBehindALargeLoginOrToAPublicRoute() throws IOException {
    Map<String, String> login =
        Map.of("method", "guest", "device", "d".repeat(32), "ticket", "t".repeat(200_000));
    WireClient hasty = stranger("web");
    hasty.send(1001, 2, login);
    for (WireClient client : List.of(hasty, stranger("tls"))) {
      for (int i = 0; i < 3; i++) {
        client.sendText(echoOfLength(FRAME_LIMIT));
      }
      for (int i = 0; i < 3; i++) {
        assertThat(outcome(client.reply(1))).isEqualTo("200");
      }
    }
  }

  @Test
  void aPlayersErrorsAreAllAnsweredAndTheConnectionStays() throws IOException {
    WireClient client = player("tcp");
    client.wire.write(repeated(client.wire.frame(new byte[] {'x'}), 1000));
    for (int i = 0; i < 1000; i++) {
      assertThat(outcome(client.next())).isEqualTo("400 bad_envelope");
    }

    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> outcome(client.request(TYPE, WHO)).equals("200"));
  }

  @ParameterizedTest
  @ValueSource(ints = {LAST | WebSocketWire.PING, LAST | WebSocketWire.PONG, 0})
  void aFloodOfPingsOrEmptyFragmentsIsCutOffAfterALoginToo(int kind) throws IOException {
    WebSocketWire socket = (WebSocketWire) player("web").wire;
    socket.write(WebSocketWire.frame(BINARY, new byte[0]));
    socket.write(repeated(WebSocketWire.frame(kind, new byte[0]), 10_000));
    WebSocketWire.Frame last = socket.readFrame();
    while (last.kind() != (LAST | CLOSE)) {
      last = socket.readFrame();
    }

    assertThat(last.payload().getShort()).isEqualTo((short) 1008);
  }

  @Test
  void largeRequestsWaitOnceFourMebibytesAreUnanswered() throws IOException {
    WireClient client = player("tcp");
    WireClient observer = player("tcp");
    String hold = "{\"type\":7,\"action\":6,\"index\":1%s}";
    byte[] frame = client.wire.frame(hold.formatted(" ".repeat(250_000)).getBytes(UTF_8));
    CompletableFuture<?> sent =
        CompletableFuture.runAsync(() -> offer(client, repeated(frame, 20)));
    for (int batch : List.of(17, 3)) {
      await()
          .atMost(TactusCommand.PATIENCE)
          .until(() -> observer.request(TYPE, COUNT_HELD).get("data").asInt() >= batch);
      assertThat(observer.request(TYPE, RELEASE).get("data").asInt()).isEqualTo(batch);
    }
    sent.join();
  }

  /** Together they send more than the node's heap and its direct memory can each hold. */
  @ParameterizedTest
  @ValueSource(strings = {"frame", "message", "fragment", "body"})
  void strangersUnfinishedMessagesAreShedWhileAPlayersIsKept(String kind) throws IOException {
    WireClient player = player("tcp");
    byte[] own = player.wire.frame(echoOfLength(FRAME_LIMIT).getBytes(UTF_8));
    player.wire.write(Arrays.copyOf(own, own.length - 1));
    byte[] most = unfinished(kind, player.wire);
    for (int i = 0; i < 1250; i++) {
      offer(
          switch (kind) {
            case "frame" -> stranger("tcp");
            case "body" -> track(WireClient.pack(server.webPort()));
            default -> stranger("web");
          },
          most);
    }

    awaitShed(900);
    player.wire.write(new byte[] {own[own.length - 1]});
    assertThat(outcome(player.next())).isEqualTo("200");
  }

  private WireClient track(WireClient client) {
    sockets.add(client.wire.socket);
    return client;
  }

  private static byte[] unfinished(String kind, Wire pack) {
    byte[] whole = new byte[FRAME_LIMIT];
    byte[] bytes =
        switch (kind) {
          case "frame" -> pack.frame(whole);
          case "message" -> WebSocketWire.frame(LAST | BINARY, whole);
          case "fragment" -> WebSocketWire.frame(BINARY, new byte[250_000 - 14]);
          default -> "POST /hook HTTP/1.1\r\nContent-Length: 262144\r\n\r\n".getBytes(UTF_8);
        };
    return Arrays.copyOf(bytes, 250_000);
  }

  /** In the last case, only one byte of a second message keeps the large buffer. */
  @ParameterizedTest
  @CsvSource({"web,250000", "tcp,262149"})
  void guestsUnfinishedMessagesAreShedToo(String listener, int length) throws IOException {
    WireClient player = player("tcp");
    byte[] ping = "{\"type\":1001,\"action\":1%s}".formatted(" ".repeat(262_120)).getBytes(UTF_8);
    for (int i = 0; i < 1250; i++) {
      WireClient guest = player(listener);
      offer(guest, Arrays.copyOf(repeated(guest.wire.frame(ping), 2), length));
    }

    awaitShed(900);
    assertThat(outcome(player.request(TYPE, WHO))).isEqualTo("200");
  }

  /** Each stays under {@code max_unread_bytes}, beyond what its socket takes. */
  @Test
  void guestsWhoDoNotReadAreShed() throws IOException {
    WireClient player = player("tcp");
    for (int i = 0; i < 70; i++) {
      WireClient guest = player("tcp");
      for (int reply = 0; reply < 10; reply++) {
        guest.send(TYPE, LONG_REPLY, 1_000_000);
      }
      assertThat(outcome(player.request(TYPE, WHO))).isEqualTo("200");
    }

    awaitShed(40);
  }

  private void awaitShed(int count) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> sockets.stream().skip(1).filter(FloodTest::hasEnded).count() >= count);
  }

  private static boolean hasEnded(Socket socket) {
    try {
      socket.setSoTimeout(1);
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      return true;
    } catch (IOException failure) {
      return !(failure instanceof SocketTimeoutException);
    }
  }

  /** Writes, unless the node has already closed the connection. */
  private static void offer(WireClient client, byte[] bytes) {
    try {
      client.wire.write(bytes);
    } catch (IOException shed) {
      assertThat(shed).isInstanceOf(SocketException.class);
    }
  }
}
