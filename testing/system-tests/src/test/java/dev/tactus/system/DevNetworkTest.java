package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bad network of {@code tactus dev}. A busy machine only adds to its delays. */
class DevNetworkTest {
  /** The latency, less the jitter and the millisecond to which a packet's head rounds. */
  private static final Duration SHORTEST = Duration.ofMillis(129);

  @Test
  void itSlowsConnectionsAndDatagramsAndTheBannerSaysSo(@TempDir Path folder) throws IOException {
    Files.createDirectories(folder.resolve("game/rooms"));
    try (ServerProcess server = new ServerProcess(folder)) {
      CountingPlayer.install(server.dropIn());
      server.set("listeners.udp", "{transport: udp, port: 0}");
      server.boot("dev", "game", "--latency", "150ms", "--jitter", "20ms", "--loss", "10%");
      assertThat(server.awaitReady().banner())
          .contains("network    simulated, with 150 ms of latency, 20 ms of jitter, 10% loss");

      String web = "ws://127.0.0.1:" + server.webPort() + "/ws";
      String tcp = "tcp://127.0.0.1:" + server.tcpPort();
      try (CountingPlayer ann = new CountingPlayer(web, new Options().datagrams(false), 10);
          CountingPlayer bob = new CountingPlayer(tcp, new Options(), 10)) {
        ann.keepPlaying();
        bob.keepPlaying();
        bob.awaitStatesOnUdp(20);
        eventually(() -> assertThat(bob.client.loss()).isPositive());
        assertThat(bob.client.roundTrip()).isGreaterThan(SHORTEST);
        ann.awaitInputs(10);
        assertThat(ann.client.roundTrip()).isGreaterThan(SHORTEST);
        assertThat(ann.client.transport()).isEqualTo("websocket");
        ann.finish();
        bob.finish();
      }
    }
  }
}
