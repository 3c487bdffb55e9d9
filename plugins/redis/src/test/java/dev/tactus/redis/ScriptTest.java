package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Jedis;

class ScriptTest {
  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "CLUSTER"})
  void aScriptRunsAfterRedisHasForgottenIt(Settings.Mode mode, @TempDir Path folder)
      throws IOException {
    Script count = new Script("return redis.call('INCR', KEYS[1])");
    List<byte[]> keys = List.of("count".getBytes(UTF_8));
    try (RedisServer server = RedisServer.start(mode, folder);
        RedisPool pool = RedisPool.open(server.settings(), NOPLogger.NOP_LOGGER)) {
      assertThat(count.run(pool.client(), keys, List.of())).isEqualTo(1L);
      server.onEachNode(Jedis::scriptFlush);
      assertThat(count.run(pool.client(), keys, List.of())).isEqualTo(2L);
    }
  }
}
