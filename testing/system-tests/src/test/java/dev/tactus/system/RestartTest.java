package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
  @Test
  void aKilledNodeStartsAgainOnItsDataAndFindsANewJar(@TempDir Path folder) throws IOException {
    try (ServerProcess server = new ServerProcess(folder).start()) {
      assertThat(server.tcpPort()).isPositive().isNotEqualTo(server.webPort());
      assertThat(server.banner()).doesNotContain("hello");
      server.kill();

      PluginJars.plugin("hello").resource("Hello.java").writeTo(server.dropIn());
      server.start();

      assertThat(server.run("call", "--port", "" + server.tcpPort(), "7", "1").out())
          .contains("\"code\":200", "hello");
      assertThat(server.stop()).isZero();
    }
  }
}
