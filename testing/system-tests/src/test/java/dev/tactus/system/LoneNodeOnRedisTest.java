package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static dev.tactus.system.ClusterFixture.texts;
import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One node with Redis, and no section {@code cluster}. */
class LoneNodeOnRedisTest {
  private static final Map<String, String> LOGIN =
      Map.of("method", "guest", "device", "d".repeat(16));

  @Test
  void aMatchOutlivesAKillAndBecomesAFile(@TempDir Path folder) throws IOException {
    try (RedisProcess redis = new RedisProcess(folder, RedisProcess.Mode.STANDALONE);
        ServerProcess server = redis.serve(new ServerProcess(folder))) {
      RaceFixture.installRaces(server.dropIn());
      String room;
      try (WireClient ann = WireClient.pack(server.start().tcpPort())) {
        ann.request(1001, 2, LOGIN);
        room = dataOf(ann.request(1002, 1, Map.of("kind", "plain"))).path("room").asText();
        dataOf(ann.request(1003, RaceFixture.STEP, Map.of("metres", 3)));
        server.kill();
      }
      try (WireClient ann = WireClient.pack(server.start().tcpPort())) {
        assertThat(texts(dataOf(ann.request(1001, 2, LOGIN)).path("rooms"))).containsExactly(room);
        assertThat(
                ann.request(1003, RaceFixture.STEP, Map.of("metres", 4))
                    .at("/data/totalMetres")
                    .asInt())
            .isEqualTo(7);
        assertThat(dataOf(ann.request(7, 2, "a boot service")).asText())
            .isEqualTo("a boot service");
        dataOf(ann.request(1003, RaceFixture.FINISH));
      }
      eventually(
          () -> assertThat(server.dataDir().resolve("records/plain-" + room + ".rec")).exists());
    }
  }
}
