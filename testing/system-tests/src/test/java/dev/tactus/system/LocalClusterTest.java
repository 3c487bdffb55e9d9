package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.ports.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tactus cluster}, as someone who tries it. */
class LocalClusterTest {
  @TempDir Path folder;

  @Test
  void itOutlivesAGameNodeAndStopsInOrder() throws IOException {
    RedisProcess.assumeInstalled();
    ServerProcess server = new ServerProcess(Files.createDirectory(folder.resolve("Ann's game")));
    TactusCommand cluster =
        server.launch(
            "cluster", "--redis-port=" + Ports.reserve(), "--mgr-port=" + Ports.reserve());
    List<ProcessHandle> processes = new ArrayList<>();
    try {
      awaitLine(cluster, "Cluster ready");
      for (String name : List.of("game-1", "game-2", "gate", "mgr", "record", "redis")) {
        processes.add(processOf(awaitLine(cluster, name + " +pid (\\d+)")));
      }
      try (WireClient client =
          WireClient.pack(
              Integer.parseInt(awaitLine(cluster, "listeners +tcp.*:(\\d+)").group(1)))) {
        await()
            .atMost(TactusCommand.PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(server.run("admin", "nodes").out().lines())
                        .filteredOn(row -> row.contains("READY"))
                        .hasSize(5));
        processes.get(0).destroyForcibly();
        String restart = awaitLine(cluster, "game-1 has ended. To start it again: (.*)").group(1);
        await()
            .atMost(TactusCommand.PATIENCE)
            .until(() -> client.request(2001, 1, Map.of("number", 50)).path("code").asInt() == 200);
        new ProcessBuilder("sh", "-c", restart).start();
        processes.add(processOf(awaitLine(cluster, "game-1 is back, with pid (\\d+)")));
      }
    } finally {
      cluster.terminate();
      cluster.finish();
    }

    assertThat(cluster.finish().status()).isZero();
    assertThat(cluster.out())
        .containsSubsequence(
            "gate has stopped", "game-1 has stopped", "mgr has stopped", "redis has stopped");
    assertThat(processes).noneMatch(process -> process.info().command().isPresent());
  }

  @Test
  void aPortInUseIsNamedBeforeAnythingStarts() throws IOException {
    ServerProcess server = new ServerProcess(folder);
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      TactusCommand.Result result = server.run("cluster", "--redis-port=" + taken.getLocalPort());

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("127.0.0.1:" + taken.getLocalPort(), "--redis-port");
      assertThat(server.dataDir().resolve("cluster/redis")).doesNotExist();
    }
  }

  private static MatchResult awaitLine(TactusCommand command, String regex) {
    Pattern line = Pattern.compile(regex);
    await()
        .atMost(TactusCommand.PATIENCE)
        .until(() -> !command.isAlive() || line.matcher(command.out()).find());
    return line.matcher(command.out())
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(command.out() + command.err()));
  }

  private static ProcessHandle processOf(MatchResult line) {
    return ProcessHandle.of(Long.parseLong(line.group(1))).orElseThrow();
  }
}
