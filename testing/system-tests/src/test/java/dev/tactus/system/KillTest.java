package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes, killed with their matches running. */
class KillTest {
  private static final int COUNT = 1;
  private static final int LIGHT = 2;

  private ServerProcess server;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    server = new ServerProcess(folder);
    build(1);
    server.start();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void build(int step) throws IOException {
    try (InputStream java = KillTest.class.getResourceAsStream("/plugins/Fuse.java")) {
      PluginJars.plugin("fuse")
          .unmended()
          .source(new String(java.readAllBytes(), UTF_8).replace("STEP = 1", "STEP = " + step))
          .writeTo(server.dropIn());
    }
  }

  private WireClient login(String name) throws IOException {
    WireClient client = WireClient.pack(server.tcpPort());
    client.request(1001, 2, Map.of("method", "guest", "device", "the test device of " + name));
    return client;
  }

  private static String create(WireClient client) throws IOException {
    return client.request(1002, 2, Map.of("kind", "fuse")).path("data").path("room").asText();
  }

  private static int count(WireClient client) throws IOException {
    return client.request(1003, COUNT).path("data").asInt(-1);
  }

  @Test
  void aMatchKeepsItsBuildThroughAKillAndAStopWhileNewOnesGetTheNewBuild() throws IOException {
    String room;
    try (WireClient ann = login("ann")) {
      room = create(ann);
      assertThat(count(ann)).isEqualTo(1);
      server.kill();
    }
    build(100);
    server.start();
    try (WireClient ann = login("ann");
        WireClient bob = login("bob")) {
      assertThat(ann.request(1002, 1, Map.of("kind", "fuse")).at("/data/room").asText())
          .isEqualTo(room);
      create(bob);
      assertThat(List.of(count(ann), count(bob))).containsExactly(2, 100);
      assertThat(server.stop()).isZero();
    }
    server.start();
    try (WireClient ann = login("ann");
        WireClient bob = login("bob")) {
      assertThat(List.of(count(ann), count(bob))).containsExactly(3, 200);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after"})
  void aRewardInFlightAtTheKillIsPaidOnce(String moment) throws IOException {
    PluginJars.plugin("purse").resource("Purse.java").writeTo(server.dropIn());
    server.env("PURSE_HANGS", moment).start();
    try (WireClient ann = login("ann")) {
      ann.request(1002, 2, Map.of("kind", "purse"));
      ann.request(1003, 1);
      server.awaitLog("Hanging " + moment + " the write");
      assertThat(ann.request(7, 1).path("data").asInt(-1))
          .isEqualTo(moment.equals("after") ? 10 : 0);
      server.kill();
    }
    server.env("PURSE_HANGS", "never").start();
    server.awaitLog("The match has ended with 10");
    try (WireClient ann = login("ann")) {
      assertThat(ann.request(7, 1).path("data").asInt()).isEqualTo(10);
    }
  }

  @Test
  void aMatchWhoseReplayKillsTheProcessIsSuspendedAndTheOthersGoOn() throws IOException {
    String lit;
    try (WireClient ann = login("ann");
        WireClient bob = login("bob")) {
      lit = create(ann);
      ann.request(1003, LIGHT);
      create(bob);
      count(bob);
      server.kill();
    }
    Files.createFile(server.dataDir().resolve("plugins/fuse/match"));
    assertThat(server.supervise()).isBetween(3, 4);
    server.awaitLog("Room " + lit + " is suspended");
    Files.delete(server.dataDir().resolve("plugins/fuse/match"));
    assertThat(server.run("admin", "retry", lit).status()).isZero();
    try (WireClient ann = login("ann")) {
      assertThat(count(ann)).isEqualTo(1);
    }
    try (WireClient bob = login("bob")) {
      assertThat(count(bob)).isEqualTo(2);
    }
  }
}
