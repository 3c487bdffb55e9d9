package dev.tactus.redis;

import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.B;
import static dev.tactus.store.contract.Records.C;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.JedisClusterCRC16;

class ClusterJournalTest extends RedisJournalChecks {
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
    assertThat(bob.unfinished()).containsExactly(ID);
    assertThat(all(bob.read(ID))).containsExactly(START, A, B, C);
  }

  @Test
  void aSlotIsFoundAgainWhenItsNodeFallsSilent() throws IOException {
    String key = "b";
    int slot = JedisClusterCRC16.getSlot(key); // The first node's.
    try (RedisPool pool = RedisPool.open(server.impatient(1), NOPLogger.NOP_LOGGER);
        Jedis first = server.node(0);
        Jedis successor = server.node(1);
        Jedis third = server.node(2)) {
      String former = first.clusterMyId();
      server.signal(0, "STOP");
      try {
        successor.clusterSetSlotImporting(slot, former);
        successor.clusterSetSlotNode(slot, successor.clusterMyId());
        third.clusterSetSlotNode(slot, successor.clusterMyId());
        await()
            .pollDelay(Duration.ZERO)
            .ignoreExceptionsInstanceOf(JedisException.class)
            .until(() -> pool.client().set(key, "found").equals("OK"));
      } finally {
        server.signal(0, "CONT");
      }
      assertThat(successor.get(key)).isEqualTo("found");
    }
  }
}
