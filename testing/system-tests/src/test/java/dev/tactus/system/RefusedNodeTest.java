package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A game node that can never join its cluster says why, and exits. */
class RefusedNodeTest {
  @TempDir Path folder;
  private ClusterProcesses cluster;
  private ServerProcess game;

  @BeforeEach
  void prepare() throws IOException {
    cluster = new ClusterProcesses(folder, RedisProcess.Mode.STANDALONE);
    game = cluster.node(4, "game");
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void aWrongSecretEndsTheBoot() throws IOException {
    try (LinkedNode mgr = new LinkedNode(List.of("server.id=1", "server.roles=[mgr]"))) {
      game.set("cluster.mgr", "['" + mgr.address() + "']");

      expectFailure("run", "No link with the mgr at " + mgr.address() + ", since it refuses");
    }
  }

  @Test
  void unusableTlsFilesFailTheCheckAndTheBoot() throws Exception {
    SelfSigned own = SelfSigned.in(Files.createDirectory(folder.resolve("own")));
    SelfSigned other = SelfSigned.in(Files.createDirectory(folder.resolve("other")));
    game.set("cluster.tls.certificate", own.certificate())
        .set("cluster.tls.key", other.key())
        .set("cluster.tls.trust", own.certificate());
    expectFailure("check", "cluster.tls: the key in " + other.key() + " doesn't match");

    Path missing = folder.resolve("missing.pem");
    game.set("cluster.tls.key", own.key()).set("cluster.tls.trust", missing);
    expectFailure("run", "cluster.tls.trust: " + missing + " doesn't exist");
  }

  private void expectFailure(String command, String sentence) throws IOException {
    TactusCommand.Result result = game.run(command);

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains(sentence).doesNotContain("Exception");
  }
}
