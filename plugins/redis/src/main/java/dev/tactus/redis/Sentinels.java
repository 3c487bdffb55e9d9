package dev.tactus.redis;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Asks the sentinels for the primary, anew for each connection. Jedis's own Sentinel client waits
 * to be told of a failover, on a thread for each sentinel, and stays with the old primary if it
 * misses that message. Safe on any thread.
 */
final class Sentinels {
  private final List<HostAndPort> sentinels;
  private final String name;
  private final JedisClientConfig config;
  private final AtomicInteger current = new AtomicInteger();

  Sentinels(List<HostAndPort> sentinels, String name, JedisClientConfig config) {
    this.sentinels = sentinels;
    this.name = name;
    this.config = config;
  }

  /** Blocks. If no sentinel knows, it throws the last one's failure. */
  HostAndPort primary() {
    int first = current.get();
    for (int i = 0; ; i++) {
      int index = Math.floorMod(first + i, sentinels.size());
      try {
        HostAndPort primary = ask(sentinels.get(index));
        current.set(index);
        return primary;
      } catch (JedisException failure) {
        if (i + 1 == sentinels.size()) {
          throw failure;
        }
      }
    }
  }

  /** The sentinel that named an unusable primary may be cut off from the others. */
  void askAnotherNext() {
    current.incrementAndGet();
  }

  private HostAndPort ask(HostAndPort address) {
    try (Jedis sentinel = new Jedis(address, config)) {
      List<String> primary = sentinel.sentinelGetMasterAddrByName(name);
      if (primary == null) {
        throw new JedisConnectionException(
            "the sentinel at " + address + " monitors no primary named '" + name + "'");
      }
      return new HostAndPort(primary.get(0), Integer.parseInt(primary.get(1)));
    } catch (JedisDataException refusal) {
      throw new JedisDataException("the sentinel at " + address + " says " + refusal.getMessage());
    }
  }
}
