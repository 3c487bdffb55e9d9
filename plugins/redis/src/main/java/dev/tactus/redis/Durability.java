package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.Pool;

/**
 * Warns of a Redis that is set up as a cache. It asks INFO, since hosted ones often forbid CONFIG.
 */
final class Durability {
  private Durability() {}

  static void check(RedisPool pool, Logger log) {
    pool.connections()
        .getPrimaryNodesConnectionMap()
        .forEach(
            (node, connections) -> {
              try (Connection connection = (Connection) ((Pool<?>) connections).getResource()) {
                Set<String> info =
                    new String((byte[]) connection.executeCommand(Protocol.Command.INFO), UTF_8)
                        .lines()
                        .collect(Collectors.toSet());
                if (!info.contains("maxmemory_policy:noeviction")) {
                  log.warn(
                      "Redis at {} may evict keys, and with them players' data: set maxmemory-policy noeviction",
                      node);
                }
                if (!info.contains("aof_enabled:1")) {
                  log.warn(
                      "Redis at {} doesn't persist each write, so a restart loses some or all: set appendonly yes",
                      node);
                }
              } catch (JedisException failure) {
                log.warn(
                    "Redis at {} won't say whether it evicts or persists: {}",
                    node,
                    failure.getMessage());
              }
            });
  }
}
