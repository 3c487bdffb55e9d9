package dev.tactus.redis;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisServerTest {
  @Test
  void aRedisThatDiesAtItsStartFailsTheTestWithItsLog(@TempDir Path folder) {
    RedisServer.assumeInstalled();
    assertThatIOException()
        .isThrownBy(() -> RedisServer.start(Settings.Mode.STANDALONE, folder, "--no-such", "thing"))
        .withMessageContaining("no-such");
  }
}
