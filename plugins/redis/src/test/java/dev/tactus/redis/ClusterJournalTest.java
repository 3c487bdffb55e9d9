package dev.tactus.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterJournalTest extends JournalContract {
  @Override
  Settings.Mode mode() {
    return Settings.Mode.CLUSTER;
  }

  @Test
  void aMatchFollowsItsSlot() throws Exception {
    append(ann, START);
    int slot = JedisClusterCRC16.getSlot(keys.match(ID));
    int home = slot * 3 / 16_384;
    int away = (home + 1) % 3;
    try (Jedis from = server.node(home);
        Jedis to = server.node(away)) {
      String target = to.clusterMyId();
      to.clusterSetSlotImporting(slot, from.clusterMyId());
      from.clusterSetSlotMigrating(slot, target);
      append(ann, A);
      String[] moving = from.clusterGetKeysInSlot(slot, 10_000).toArray(String[]::new);
      from.migrate(
          "127.0.0.1", settings.nodes().get(away).getPort(), 5000, new MigrateParams(), moving);
      append(ann, B);
      to.clusterSetSlotNode(slot, target);
      server.onEachNode(node -> node.clusterSetSlotNode(slot, target));
    }
    append(ann, C);
    assertThat(bob.owners()).containsKey(ID);
    assertThat(all(bob.read(ID))).containsExactly(START, A, B, C);
  }
}
