package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rooms made of random ordinary habits play on after a crash exactly as they do without one. */
class RandomRoomsTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int KINDS = 60;
  private static final int MOVES = 12;

  @Test
  void aCrashedRunAnswersAsACalmOne(@TempDir Path folder) throws IOException {
    try (ServerProcess calm =
            new ServerProcess(folder.resolve("calm")).set("limits.messages_per_second", 0);
        ServerProcess crashed =
            new ServerProcess(folder.resolve("crashed")).set("limits.messages_per_second", 0)) {
      Path jar =
          PluginJars.plugin("careless")
              .source(new RandomRooms(SEED).plugin(KINDS))
              .writeTo(calm.dropIn());
      Files.copy(jar, crashed.dropIn().resolve(jar.getFileName()));
      calm.start();
      for (int kind = 0; kind < KINDS; kind++) {
        try (WireClient player = login(calm, kind)) {
          player.request(1002, 2, Map.of("kind", "kind" + kind));
        }
      }
      // The two runs' clocks differ from the copy on, so only the moves before it read them.
      play(calm, true);
      calm.pause();
      copy(calm.dataDir(), crashed.dataDir());
      calm.resume();

      assertSamePlay(calm, crashed.start());
      crashed.kill();
      assertSamePlay(calm, crashed.start());
      crashed.stop();
      assertSamePlay(calm, crashed.start());
    }
  }

  /** A snapshot that is refused loses nothing, so only the log shows it. */
  private void assertSamePlay(ServerProcess calm, ServerProcess crashed) throws IOException {
    assertThat(play(crashed, false)).isEqualTo(play(calm, false));
    assertThat((calm.log() + crashed.log()).lines())
        .noneMatch(line -> line.contains("snapshot") || line.contains("ERROR"));
  }

  /** Each kind's checksum after its moves. */
  private Map<Integer, Long> play(ServerProcess node, boolean withClock) throws IOException {
    Map<Integer, Long> sums = new TreeMap<>();
    for (int kind = 0; kind < KINDS; kind++) {
      try (WireClient player = login(node, kind)) {
        for (int move = 0; move < MOVES; move++) {
          JsonNode reply = player.request(1003, 1, withClock);
          assertThat(reply.path("code").asInt())
              .as("kind%d: %s%n%s", kind, reply, node.log())
              .isEqualTo(200);
          sums.put(kind, reply.path("data").asLong());
        }
      }
    }
    return sums;
  }

  private static WireClient login(ServerProcess node, int player) throws IOException {
    WireClient client = WireClient.pack(node.tcpPort());
    client.request(
        1001, 2, Map.of("method", "guest", "device", "the test device of player " + player));
    return client;
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
