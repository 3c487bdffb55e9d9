package dev.tactus.system;

import static dev.tactus.system.CommandLineTest.assertOneLine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.system.TactusCommand.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node's life, from its first line to its exit status. */
class BootTest {
  @TempDir Path folder;
  private ServerProcess server;

  @BeforeEach
  void prepare() throws IOException {
    server = new ServerProcess(folder);
  }

  @AfterEach
  void kill() {
    server.close();
  }

  private void installWitness() throws IOException {
    PluginJars.plugin("witness")
        .manifest("Plugin-Class", "Witness")
        .resource("Witness.java")
        .writeTo(server.dropIn());
  }

  private TactusCommand call() throws IOException {
    return server.launch("call", "--port", "" + server.tcpPort(), "8", "1");
  }

  @Test
  void itBootsInOrderAnswersWhatIsInFlightAndStopsInReverse() throws IOException {
    installWitness();
    server.start().awaitLog("witness: ready");
    assertThat(server.banner())
        .containsSubsequence(
            "Tactus ", "plugins", "witness 1.0.0", "routes", "8/1", "listeners", "Tactus ready");

    try (TactusCommand held = call();
        WebSocketWire idle = new WebSocketWire(Wire.connect(server.webPort()))) {
      server.awaitLog("witness: holding");
      server.terminate();
      server.awaitLog("Stopping");
      assertThat(idle.readFrame().payload().getShort()).as("going away").isEqualTo((short) 1001);
      Files.createFile(server.dataDir().resolve("plugins/witness/release"));

      assertThat(held.finish().out()).contains("\"code\":200", "released");
    }
    assertThat(server.stop()).isZero();
    assertThat(server.log())
        .containsSubsequence(
            "plugin started",
            "LAUNCH",
            "witness: ready",
            "Stopping",
            "service stopped",
            "plugin stopped",
            "Stopped");
    assertOneLine(call().finish(), 1, "is the node running?");
  }

  @Test
  void aStopKeepsItsDeadlineWhateverPluginsDo() throws IOException {
    installWitness();
    server.set("stop_timeout", "1s").env("WITNESS_HANGS", "yes").start();

    try (TactusCommand held = call()) {
      server.awaitLog("witness: holding");

      assertThat(server.stop()).isEqualTo(1);
      assertThat(held.finish().out()).contains("\"code\":503");
    }
    assertThat(server.log()).contains("service stopped", "outlasted stop_timeout");
  }

  @Test
  void aTakenPortIsNamedAndWhatHadStartedIsStopped() throws IOException {
    installWitness();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Result run = server.set("listeners.web.port", taken.getLocalPort()).run("run");

      assertThat(run.status()).isEqualTo(1);
      assertThat(run.out()).isEmpty();
      assertThat(run.err())
          .containsSubsequence(
              "service stopped",
              "plugin stopped",
              "tactus: listener web can't open port " + taken.getLocalPort())
          .doesNotContain("Exception", "witness: ready");
    }
  }

  @Test
  void aNodeWithNoPluginsTicksAndKeepsASecondOneOffItsData() throws IOException {
    server.pluginsDirs(server.dropIn()).set("quota_per_tick", "0.000001ms").start();
    assertThat(server.banner()).containsPattern("plugins +none");
    server.awaitLog("quota_per_tick");

    assertOneLine(server.run("run"), 1, "another node is using the data_dir " + server.dataDir());
    assertThat(server.stop()).isZero();
  }
}
