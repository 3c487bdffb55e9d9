package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.client.Client;
import dev.tactus.client.ClientException;
import dev.tactus.client.Codec;
import dev.tactus.client.Framing;
import dev.tactus.client.Join;
import dev.tactus.client.Options;
import dev.tactus.client.Room;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A real node with the plugin {@code Races.java}, and a listener for each way to reach it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RaceFixture {
  static final int STEP = 1;
  static final int MOVED = 2;
  static final int FINISH = 3;
  static final int GREETING = 4;

  private static final String CONF =
      """
      listeners:
        pack_json: {port: 0, pack_flag: 777}
        pack_protobuf: {port: 0, pack_flag: 777, codec: protobuf}
        be16_json: {port: 0, framing: be16}
        be16_protobuf: {port: 0, framing: be16, codec: protobuf}
        ws_json: {port: 0, transport: websocket}
        ws_protobuf: {port: 0, transport: websocket, codec: protobuf}
        wss_protobuf:
          {port: 0, transport: websocket, codec: protobuf, tls: {certificate: "${CERT}", key: "${KEY}"}}
      limits: {messages_per_second: 0}
      sessions: {resume_pushes: 16}
      """;

  enum Way {
    PACK_JSON,
    PACK_PROTOBUF,
    BE16_JSON,
    BE16_PROTOBUF,
    WS_JSON,
    WS_PROTOBUF,
    WSS_PROTOBUF
  }

  record PlainStep(int metres) {}

  record PlainMoved(String runnerId, long totalMetres) {}

  record PlainTrack(Map<String, Long> metresByRunner) {}

  @AutoClose ServerProcess server;
  private HttpClient trusting;
  private final List<Client> clients = new ArrayList<>();

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    SelfSigned tls = SelfSigned.in(folder);
    trusting = HttpClient.newBuilder().sslContext(tls.trust()).build();
    server = new ServerProcess(folder).conf(CONF);
    server.env("CERT", tls.certificate().toString()).env("KEY", tls.key().toString());
    installRaces(server.dropIn());
    server.start();
  }

  static void installRaces(Path dropIn) throws IOException {
    Path generated =
        TactusCommand.HOME.resolve("testing/system-tests/target/generated-test-sources");
    PluginJars.plugin("races")
        .source(
            Files.readString(
                generated.resolve("protobuf/dev/tactus/system/race/RaceMessages.java")))
        .resource("Races.java")
        .writeTo(dropIn);
  }

  @AfterEach
  void closeClients() {
    clients.forEach(Client::close);
    clients.clear();
  }

  int port(Way way) {
    return server.port(way.name().toLowerCase(Locale.ROOT));
  }

  Client client(Way way) {
    return client(way, port(way));
  }

  Client client(Way way, int port) {
    String carrier = way.name().substring(0, way.name().indexOf('_'));
    Options options =
        new Options()
            .codec(way.name().endsWith("JSON") ? Codec.JSON : Codec.PROTOBUF)
            .framing(carrier.equals("BE16") ? Framing.BE16 : Framing.PACK)
            .packFlag(777)
            .requestTimeout(TactusCommand.PATIENCE)
            .silenceTimeout(TactusCommand.PATIENCE)
            .firstBackoff(Duration.ofMillis(10))
            .maxBackoff(Duration.ofMillis(100));
    String address = "://127.0.0.1:" + port;
    Client client =
        switch (carrier) {
          case "WS" -> new Client("ws" + address + "/ws", options);
          case "WSS" -> new Client("wss" + address + "/ws", options.httpClient(trusting));
          default -> new Client("tcp" + address, options);
        };
    clients.add(client);
    return client;
  }

  Client player(Way way) {
    Client client = client(way);
    client.login().join();
    return client;
  }

  record Cell(int x, int y) {}

  record Awkward(Map<String, Cell> names, Map<Cell, Double> marks, long seed, List<Object> cycle) {}

  /** Both players' state keeps coming, whatever the first one's name is cut to. */
  static void assertAwkwardValuesStopNobody(Client ann, Client bob) {
    Room hers = ann.create("awkward", new Join()).join();
    Room his = bob.join(hers.id()).join();
    eventually(() -> assertThat(his.state().as(Awkward.class).seed()).isEqualTo(Long.MAX_VALUE));

    assertThat(failureOf(hers.request(STEP, "Ann\ud83d"))).startsWith("400 bad_data");
    List.of("Ann😀", "Ann😀!", "Carol").forEach(name -> hers.request(STEP, name).join());

    Awkward expected =
        new Awkward(
            Map.of("null", new Cell(0, 0), "Ann\uFFFD", new Cell(6, 0), "Caro", new Cell(5, 0)),
            Map.of(new Cell(1, 2), Double.NaN),
            Long.MAX_VALUE,
            Collections.singletonList(null));
    for (Room seat : List.of(hers, his)) {
      eventually(() -> assertThat(seat.state().as(Awkward.class)).isEqualTo(expected));
    }
  }

  static <T> List<T> pushes(Room room, int action, Class<T> type) {
    List<T> heard = new CopyOnWriteArrayList<>();
    room.onPush(action, data -> heard.add(data.as(type)));
    return heard;
  }

  static String failureOf(CompletableFuture<?> future) {
    Throwable thrown = future.handle((value, failure) -> failure).join();
    assertThat(thrown).isInstanceOf(ClientException.class);
    return thrown.getMessage();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(assertion);
  }
}
