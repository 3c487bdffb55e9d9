package dev.tactus.redis;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.providers.ClusterConnectionProvider;

/**
 * Asks again which node has which slot whenever a node can't be reached. Jedis's client asks only
 * after one command has failed twice. With a silent node the first failure uses up the command's
 * time, so Jedis would never find the replica that has taken over.
 */
final class ClusterConnections extends ClusterConnectionProvider {
  ClusterConnections(Set<HostAndPort> nodes, JedisClientConfig config, ConnectionPoolConfig pool) {
    super(nodes, config, pool);
  }

  @Override
  public Connection getConnectionFromSlot(int slot) {
    try {
      return super.getConnectionFromSlot(slot);
    } catch (JedisConnectionException unreachable) {
      renewSlotCache();
      throw unreachable;
    }
  }

  /** Asks another node first, since asking a silent one would cost a whole timeout. */
  void renewSlotCacheAvoiding(HostAndPort unreachable) {
    List<HostAndPort> others =
        getNodes().keySet().stream()
            .map(HostAndPort::from)
            .filter(node -> !node.equals(unreachable))
            .toList();
    if (others.isEmpty()) {
      renewSlotCache();
      return;
    }
    HostAndPort other = others.get(ThreadLocalRandom.current().nextInt(others.size()));
    try (Connection connection = getConnection(other)) {
      renewSlotCache(connection);
    } catch (JedisException alsoUnreachable) {
      renewSlotCache();
    }
  }
}
