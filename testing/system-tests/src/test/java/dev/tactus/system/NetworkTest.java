package dev.tactus.system;

import static dev.tactus.system.Switchboard.COUNT_HELD;
import static dev.tactus.system.Switchboard.ECHO;
import static dev.tactus.system.Switchboard.HOLD;
import static dev.tactus.system.Switchboard.LONG_REPLY;
import static dev.tactus.system.Switchboard.REFUSE;
import static dev.tactus.system.Switchboard.RELEASE;
import static dev.tactus.system.Switchboard.TYPE;
import static dev.tactus.system.Switchboard.WHO;
import static dev.tactus.system.Switchboard.echoOfLength;
import static dev.tactus.system.Switchboard.outcome;
import static dev.tactus.system.WebSocketWire.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.system.Switchboard.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One node with a listener of each kind, through real sockets. */
class NetworkTest {
  static final int FRAME_LIMIT = 70_000;
  private static final String LISTENERS =
      """
      listeners:
        tcp: {port: 0}
        flagged: {port: 0, pack_flag: 361}
        be16: {port: 0, framing: be16}
        lines: {port: 0, framing: lines}
        tls: {port: 0, tls: {certificate: "${CERTIFICATE}", key: "${KEY}"}}
        web: {transport: websocket, port: 0}
        wss: {transport: websocket, port: 0, tls: {certificate: "${CERTIFICATE}", key: "${KEY}"}}
        site: {transport: websocket, port: 0, origins: ["https://game.example/"]}
      limits: {messages_per_second: 0, requests_in_flight: 4, request_timeout: 60s, max_unread_bytes: 1000000}
      log: {levels: {traffic: trace}}
      """;

  @AutoClose private static ServerProcess server;
  private static SelfSigned tls;

  private final List<WireClient> clients = new ArrayList<>();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    tls = SelfSigned.in(folder);
    server =
        Switchboard.installedOn(folder).conf(LISTENERS).set("limits.max_frame_bytes", FRAME_LIMIT);
    server
        .env("CERTIFICATE", tls.certificate().toString())
        .env("KEY", tls.key().toString())
        .start();
  }

  @AfterEach
  void hangUp() throws IOException {
    for (WireClient client : clients) {
      client.close();
    }
  }

  private WireClient connect(String listener) throws IOException {
    int port = server.port(listener);
    WireClient client =
        switch (listener) {
          case "flagged" -> new WireClient(Wire.pack(Wire.connect(port), 361));
          case "be16" -> WireClient.be16(port);
          case "lines" -> new WireClient(new LineWire(Wire.connect(port)));
          case "tls" ->
              new WireClient(Wire.pack(Wire.connect(tls.trust().getSocketFactory(), port), 0));
          case "web" -> WireClient.webSocket(port);
          case "wss" ->
              new WireClient(new WebSocketWire(Wire.connect(tls.trust().getSocketFactory(), port)));
          default -> WireClient.pack(port);
        };
    clients.add(client);
    return client;
  }

  private static void awaitHeld(WireClient observer, int count) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> observer.request(TYPE, COUNT_HELD).get("data").asInt() >= count);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "flagged", "be16", "lines", "tls", "web", "wss"})
  void everyListenerAnswersInOrderAndServicesHearItClose(String listener) throws IOException {
    WireClient client = connect(listener);
    for (int i = 1; i <= 50; i++) {
      client.send(TYPE, ECHO, new Text("é😀" + i));
    }
    for (int i = 1; i <= 50; i++) {
      assertThat(client.next())
          .hasToString(
              "{\"type\":7,\"action\":1,\"index\":%d,\"code\":200,\"data\":{\"text\":\"é😀%d\"}}"
                  .formatted(i, i));
    }
    assertThat(client.request(1001, 1).at("/data/time").asLong()).isPositive();
    JsonNode connection = client.request(TYPE, WHO).get("data");
    assertThat(connection.get("listener").asText()).isEqualTo(listener);

    client.close();
    server.awaitLog("saw #" + connection.get("id") + " close");
  }

  @ParameterizedTest
  @CsvSource({
    "7,2,401 login_required",
    "7,3,403 banned",
    "7,99,404 no_route",
    "1001,100,404 no_route",
    "7,4,422 no_way",
    "7,5,500 internal_error",
    "7,11,500 internal_error",
    "8,1,503 gone"
  })
  void aFailureHasItsCodeAndTheConnectionStays(int type, int action, String expected)
      throws IOException {
    WireClient client = connect("tcp");
    JsonNode failure = client.request(type, action);
    assertThat(outcome(failure)).isEqualTo(expected);
    assertThat(failure.get("msg").asText()).isNotEmpty().doesNotContain("private detail");
    assertThat(outcome(client.request(TYPE, WHO))).isEqualTo("200");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      not json                                                         | 0 | 400 bad_envelope
      {'index':5,'type':7}                                             | 0 | 400 bad_envelope
      {'index':5,'type':7,'action':1,'data':{'text':}}                 | 0 | 400 bad_envelope
      {'type':7,'action':1,'data':{'text':{'a':[1]},'b':[]},'index':5} | 5 | 400 bad_data
      {'data':[1],'index':5,'type':7,'action':1}                       | 5 | 400 bad_data
      {'type':7,'action':9,'data':99999999999,'index':5}               | 5 | 400 bad_data
      {'type':7,'action':9,'index':5}                                  | 5 | 400 bad_data
      {'type':7,'action':1,'data':{'text':'a','new':[{}]},'index':5}   | 5 | 200
      {'type':7,'action':10,'data':null,'index':5}                     | 5 | 200
      {'type':7,'action':10,'data':{},'index':5}                       | 5 | 200
      {'type':7,'action':99,'data':{'a':[]}}                           | 0 | 404 no_route
      """)
  void envelopesAndTheirData(String frame, int index, String expected) throws IOException {
    WireClient client = connect("web");
    client.sendText(frame.replace('\'', '"'));
    assertThat(outcome(client.reply(index))).isEqualTo(expected);
    assertThat(outcome(client.request(TYPE, WHO))).isEqualTo("200");
  }

  @Test
  void deepNestingIsABadEnvelopeAndAMissingRouteIsNamed() throws IOException {
    WireClient client = connect("tcp");
    client.sendText("{\"type\":7,\"action\":1,\"data\":{\"x\":" + "[".repeat(30_000));
    assertThat(client.reply(0).get("msg").asText()).contains("nests more than 64");
    assertThat(client.request(55, 66).get("msg").asText()).contains("55", "66");
  }

  @Test
  void aMessageWithNoIndexIsAnsweredOnlyIfItFails() throws IOException {
    WireClient client = connect("tcp");
    client.sendText("{\"type\":7,\"action\":1}");
    client.sendText("{\"type\":7,\"action\":4}");
    assertThat(outcome(client.next())).isEqualTo("422 no_way");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "tls", "web", "wss"})
  void aFrameMayHaveTheLimitAndNoMore(String listener) throws IOException {
    WireClient client = connect(listener);
    client.sendText(echoOfLength(FRAME_LIMIT));
    assertThat(client.next().at("/data/text").asText()).hasSizeGreaterThan(FRAME_LIMIT - 100);

    client.wire.write(Arrays.copyOf(client.wire.frame(new byte[FRAME_LIMIT + 1]), 14));
    assertThat(client.untilClosed()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"tcp,00000000", "be16,0000", "flagged,020000007b7d"})
  void aBadHeadClosesTheConnection(String listener, String bytes) throws IOException {
    WireClient client = connect(listener);
    client.wire.write(HexFormat.of().parseHex(bytes));
    assertThat(client.untilClosed()).isEmpty();
  }

  @Test
  void aReplyTooLongForItsFramingIsA500() throws IOException {
    assertThat(outcome(connect("be16").request(TYPE, LONG_REPLY, 70_000)))
        .isEqualTo("500 internal_error");
  }

  @Test
  void aFailureTooLongForItsFramingClosesTheConnection() throws IOException {
    WireClient client = connect("lines");
    client.send(TYPE, REFUSE, new Text("x".repeat(200)));
    assertThat(client.untilClosed()).isEmpty();
  }

  @Test
  void aPluginsFramingIsHeldToTheLimitAndItsBugsAreLogged() throws IOException {
    WireClient endless = connect("lines");
    endless.wire.write(new byte[FRAME_LIMIT + 1025]);
    assertThat(endless.untilClosed()).isEmpty();

    WireClient unlucky = connect("lines");
    unlucky.sendText("!");
    assertThat(unlucky.untilClosed()).isEmpty();
    server.awaitLog("the bug in lines");
  }

  @Test
  void plainTextToATlsListenerIsNotServed() throws IOException {
    try (WireClient client = WireClient.pack(server.port("tls"))) {
      client.send(TYPE, WHO, null);
      assertThat(new String(client.wire.input.readAllBytes(), UTF_8)).doesNotContain("code");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "web"})
  void requestsPastThoseInFlightWaitTheirTurn(String listener) throws IOException {
    WireClient client = connect(listener);
    WireClient observer = connect("tcp");
    for (int i = 0; i < 6; i++) {
      client.send(TYPE, HOLD, null);
    }
    for (int batch : List.of(4, 2)) {
      awaitHeld(observer, batch);
      assertThat(observer.request(TYPE, RELEASE).get("data").asInt()).isEqualTo(batch);
    }
    for (int index = 1; index <= 6; index++) {
      assertThat(outcome(client.reply(index))).isEqualTo("200");
    }
    assertThat(outcome(client.request(TYPE, WHO))).isEqualTo("200");
  }

  @Test
  void aClientThatHasStoppedSendingStillGetsItsReplies() throws IOException {
    WireClient client = connect("tcp");
    WireClient observer = connect("tcp");
    client.send(TYPE, HOLD, null);
    client.wire.socket.shutdownOutput();
    awaitHeld(observer, 1);
    observer.request(TYPE, RELEASE);
    assertThat(client.untilClosed()).map(Switchboard::outcome).containsExactly("200");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "wss"})
  void aClientThatDoesNotReadIsDropped(String listener) throws IOException {
    WireClient client = connect(listener);
    JsonNode id = client.request(TYPE, WHO).at("/data/id");
    ByteArrayOutputStream requests = new ByteArrayOutputStream();
    for (int i = 0; i < 100; i++) {
      requests.write(
          client.wire.frame(
              "{\"type\":7,\"action\":9,\"index\":1,\"data\":200000}".getBytes(UTF_8)));
    }
    client.wire.write(requests.toByteArray());
    server.awaitLog("saw #" + id + " close");
    server.awaitLog("left over 1000000 bytes unread");
  }

  @Test
  void theTrafficLogShowsBodiesButNotThoseOfLogins() throws IOException {
    WireClient client = connect("tcp");
    JsonNode id = client.request(TYPE, WHO).at("/data/id");
    client.request(1001, 2, Map.of("device", "a-secret-of-the-device"));
    client.sendText("{\"type\":7,\"action\":1,\"index\":9, broken \"data\":\"a-secret-too\"}");
    client.sendText("{\"type\":7,\"action\":1,\"index\":9,\n\"data\":{\"text\":\"traced\"}}");
    assertThat(server.awaitLog("#" + id + " out 7/1 ")).contains("traced");
    assertThat(server.awaitLog("#" + id + " in  7/1 ")).contains("index 9", "traced");
    assertThat(server.log()).contains("#" + id + " in  1001/2").doesNotContain("a-secret");
  }

  @Nested
  class Web extends WebListenerChecks {
    Web() {
      super(server, tls, clients);
    }
  }

  private static final class LineWire extends Wire {
    LineWire(Socket socket) throws IOException {
      super(socket);
    }

    @Override
    byte[] frame(byte[] body) {
      return ByteBuffer.allocate(body.length + 1).put(body).put((byte) '\n').array();
    }

    @Override
    byte[] readBody() throws IOException {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (byte next = input.readByte(); next != '\n'; next = input.readByte()) {
        line.write(next);
      }
      return line.toByteArray();
    }
  }
}
