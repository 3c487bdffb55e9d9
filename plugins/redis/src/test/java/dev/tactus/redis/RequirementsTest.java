package dev.tactus.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;

class RequirementsTest extends NodeFixture {
  @ParameterizedTest
  @ValueSource(strings = {"allkeys-lru", "volatile-ttl"})
  void aRedisThatMayEvictIsRefusedAlsoIfItHidesConfig(String policy) throws IOException {
    start(Settings.Mode.STANDALONE, "--maxmemory-policy", policy, "--rename-command", "CONFIG", "");

    assertThatThrownBy(() -> boot("ann")).hasMessageContaining("from " + policy + " to noeviction");
  }

  @Test
  void aRedisThatKeepsNothingOnDiskIsRefusedAndOneWithOnlySnapshotsIsWarnedOf() throws IOException {
    start(Settings.Mode.STANDALONE, "--appendonly", "no");
    assertThatThrownBy(() -> boot("ann")).hasMessageContaining("keeps nothing on disk");

    server.onEachNode(node -> node.configSet("save", "60 1"));

    assertThat(boot("ann").count(GUILD)).isEqualTo("1");
    assertThat(log.text()).contains("doesn't persist each write");
  }

  @Test
  void whatCannotBeReadIsWarnedOf() throws IOException {
    start(Settings.Mode.STANDALONE, "--appendonly", "no");
    server.onEachNode(node -> node.aclSetUser("default", "-config", "-info"));

    assertThat(boot("ann").count(GUILD)).isEqualTo("1");
    assertThat(log.text()).contains("forbids INFO");
  }

  @Test
  void aVersionBelowSixTwoIsRefused() throws IOException {
    assertThatThrownBy(() -> checkVersion("6.0.20")).hasMessageContaining("needs 6.2 or later");
    checkVersion("6.2.0");
    checkVersion("10.0.1");
  }

  private void checkVersion(String version) throws IOException {
    RedisInfo info = new RedisInfo(Map.of("redis_version", version, "aof_enabled", "1"));
    Requirements.check(new HostAndPort("never-dialled", 1), info, null, log.logger());
  }
}
