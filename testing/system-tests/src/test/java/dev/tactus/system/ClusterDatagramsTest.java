package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.client.Options;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Datagrams end at the gate, and the room is on another node. */
class ClusterDatagramsTest {
  @Test
  void inputsAreAppliedOnceAndInOrderThroughLossATakeoverAndAMove(@TempDir Path folder)
      throws IOException {
    try (UdpRelay relay = new UdpRelay();
        ClusterProcesses cluster = new ClusterProcesses(folder, RedisProcess.Mode.STANDALONE)) {
      ServerProcess gate = cluster.node(1, "mgr", "gate", "login");
      gate.set("listeners.udp", "{transport: udp, port: 0, public_port: " + relay.port() + "}");
      // Only the first has the jar, so it gets the room.
      ServerProcess first = cluster.node(3, "game");
      ServerProcess second = cluster.node(4, "game");
      CountingPlayer.install(first.dropIn());
      ClusterProcesses.start(gate, first, second);
      relay.leadTo(gate.port("udp"));
      relay.set(0.1, 50);

      String address = "tcp://127.0.0.1:" + gate.tcpPort();
      try (CountingPlayer ann = new CountingPlayer(address, new Options(), 400)) {
        ann.keepPlaying();
        playOnDatagrams(ann, relay);

        first.kill();
        second.awaitLog("Room " + ann.room.id());
        playOnDatagrams(ann, relay);

        first.start();
        assertThat(second.stop()).isZero();
        first.awaitLog("Room " + ann.room.id() + " comes from node 4");
        playOnDatagrams(ann, relay);
        ann.finish();
      }
    }
  }

  /** Only states are long enough for fragments. */
  private static void playOnDatagrams(CountingPlayer player, UdpRelay relay) {
    player.awaitInputs(15);
    relay.fragments.set(0);
    player.awaitStatesOnUdp(15);
    RaceFixture.eventually(() -> assertThat(relay.fragments).hasValueGreaterThan(10));
  }
}
