package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Client;
import dev.tactus.client.Codec;
import dev.tactus.client.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java client plays on a real node, with its UDP through a relay that treats it badly. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClientDatagramsTest {
  private static final String CONF =
      """
      listeners:
        tcp: {port: 0}
        web: {port: 0, transport: websocket}
        native: {port: 0, codec: protobuf}
        udp: {port: 0, transport: udp}
      """;
  private static final int KICK_ME = 1;
  private static final int DROPPED_AS_UNKNOWN = 2;

  private Path folder;
  @AutoClose private ServerProcess server;
  @AutoClose private UdpRelay relay;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    this.folder = folder;
    relay = new UdpRelay();
    server = new ServerProcess(folder).conf(CONF).set("listeners.udp.public_port", relay.port());
    CountingPlayer.install(server.dropIn());
    relay.leadTo(server.start().port("udp"));
  }

  @BeforeEach
  void mendTheNetwork() {
    relay.set(0, 0);
  }

  private String tcp() {
    return "tcp://127.0.0.1:" + server.tcpPort();
  }

  private String web() {
    return "ws://127.0.0.1:" + server.webPort() + "/ws";
  }

  private CountingPlayer play(String address, Options options, int width) {
    CountingPlayer player = new CountingPlayer(address, options, width);
    player.keepPlaying();
    return player;
  }

  @Test
  void statesInputsAndPushesStayRightThroughLossAndReorderingOnEachConnectionAndCodec() {
    relay.set(0.1, 80);
    String protobuf = "tcp://127.0.0.1:" + server.port("native");
    try (CountingPlayer ann = play(web(), new Options(), 10);
        CountingPlayer bob = play(protobuf, new Options().codec(Codec.PROTOBUF), 10)) {
      for (CountingPlayer player : List.of(ann, bob)) {
        player.awaitStatesOnUdp(40);
        eventually(() -> assertThat(player.client.loss()).isPositive());
        assertThat(player.client.roundTrip()).isPositive();
        player.finish();

        // There is a push at each tick, so a gap shows that they travel in datagrams.
        eventually(
            () -> {
              List<Long> ticks = List.copyOf(player.pushes);
              assertThat(ticks).hasSizeGreaterThan(15);
              assertThat(ticks.get(ticks.size() - 1) - ticks.get(0)).isGreaterThan(ticks.size());
            });
        assertThat(player.pushes).doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void aStateOfSeveralDatagramsArrivesThroughLoss() {
    relay.set(0.05, 20);
    try (CountingPlayer ann = play(tcp(), new Options(), 800)) {
      ann.awaitTransport("udp");
      relay.fragments.set(0);
      ann.awaitStatesOnUdp(20);
      eventually(() -> assertThat(relay.fragments).hasValueGreaterThan(40));
      ann.finish();
    }
  }

  @Test
  void aStateOfOver16FragmentsTakesTheConnection() {
    try (CountingPlayer ann = play(web(), new Options(), 8000)) {
      ann.awaitTransport("udp");
      relay.fragments.set(0);
      ann.awaitStatesOnUdp(20);
      assertThat(relay.fragments).hasValue(0);
      ann.finish();
    }
  }

  @Test
  void theGameGoesOnWhileUdpIsBlockedAndReturnsToIt() {
    relay.set(1, 0);
    try (CountingPlayer ann = play(web(), new Options(), 10)) {
      for (int round = 0; round < 2; round++) {
        relay.set(1, 0);
        ann.awaitTransport("websocket");
        ann.awaitInputs(10);
        ann.pushes.clear();
        eventually(() -> assertThat(ann.pushes).isNotEmpty());
        relay.set(0, 0);
        ann.awaitStatesOnUdp(10);
      }
      ann.finish();
    }
  }

  @Test
  void theChannelFollowsAClientToAnotherAddress() throws IOException {
    try (CountingPlayer ann = play(tcp(), new Options(), 800)) {
      ann.awaitStatesOnUdp(5);
      int channels = relay.clientsSeen();
      relay.moveClients();
      relay.fragments.set(0);
      eventually(() -> assertThat(relay.fragments).hasValueGreaterThan(40));
      ann.awaitStatesOnUdp(5);
      assertThat(relay.clientsSeen()).as("sockets, and so tickets").isEqualTo(channels);
      ann.finish();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKickAndALogoutEndTheChannel(boolean isKicked) {
    try (CountingPlayer ann = play(tcp(), new Options(), 10);
        Client stranger = new Client(tcp())) {
      ann.awaitStatesOnUdp(5);
      (isKicked ? ann.client.request(7, KICK_ME, null) : ann.client.logout()).join();
      eventually(() -> assertThat(ann.client.player()).isNull());
      assertThat(ann.client.transport()).isEqualTo("tcp");

      long before = droppedAsUnknown(stranger);
      eventually(
          () -> {
            relay.repeatLastFromClient();
            assertThat(droppedAsUnknown(stranger)).isGreaterThan(before);
          });
    }
  }

  @Test
  void theBotsOfRecordLoadSendARecordsInputs() throws IOException {
    String room;
    try (CountingPlayer ann = play(tcp(), new Options(), 10)) {
      ann.awaitInputs(10);
      room = ann.room.id();
    }
    List<String> before = records();
    String played = before.stream().filter(file -> file.contains(room)).findFirst().orElseThrow();
    String address = "--address=127.0.0.1:" + server.tcpPort();

    TactusCommand.Result load =
        TactusCommand.run(folder, "record", "load", played, "--bots=1", "--duration=3s", address);

    assertThat(load.out()).as(load.err()).containsPattern("inputs    [1-9]\\d* sent, 0 dropped");
    assertThat(records().stream().filter(file -> !before.contains(file)))
        .anySatisfy(
            file ->
                assertThat(TactusCommand.run(folder, "record", "show", file).out())
                    .contains("input 1 1"));
  }

  private List<String> records() throws IOException {
    try (Stream<Path> files = Files.walk(server.dataDir().resolve("records"))) {
      return files.filter(Files::isRegularFile).map(Path::toString).toList();
    }
  }

  private static long droppedAsUnknown(Client client) {
    return client.request(7, DROPPED_AS_UNKNOWN, null).join().as(Long.class);
  }
}
