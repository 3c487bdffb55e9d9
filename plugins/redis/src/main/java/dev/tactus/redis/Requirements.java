package dev.tactus.redis;

import java.io.IOException;
import java.lang.module.ModuleDescriptor.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Refuses a Redis that is too old, or is set up as a cache. It reads what it can from INFO, since
 * hosted ones often forbid CONFIG.
 */
final class Requirements {
  /** The scripts use GETDEL, and the directory uses SET with GET. */
  private static final Version OLDEST = Version.parse("6.2");

  private Requirements() {}

  /** Checks each primary, and blocks. */
  static void check(RedisPool pool, Logger log) throws IOException {
    for (HostAndPort primary : pool.primaries()) {
      try (Jedis redis = new Jedis(pool.connectionTo(primary))) {
        check(
            redis.getConnection().getHostAndPort(),
            RedisInfo.ask(redis.getConnection(), "default"),
            savePoints(redis),
            log);
      } catch (JedisConnectionException unreachable) {
        pool.onUnreachable(primary); // The next try may find its successor.
        throw unreachable;
      }
    }
  }

  /** {@code savePoints} is Redis's setting {@code save}, or null if that can't be read. */
  static void check(HostAndPort node, RedisInfo info, @Nullable String savePoints, Logger log)
      throws IOException {
    String version = info.get("redis_version");
    String policy = info.get("maxmemory_policy");
    boolean hasAppendOnlyFile = info.get("aof_enabled").equals("1");
    List<String> faults = new ArrayList<>();
    if (!version.isEmpty() && Version.parse(version).compareTo(OLDEST) < 0) {
      faults.add("it is version " + version + ", and Tactus needs " + OLDEST + " or later");
    }
    if (!policy.isEmpty() && !policy.equals("noeviction")) {
      faults.add(
          "it may evict players' data, so change maxmemory-policy from %s to noeviction"
              .formatted(policy));
    }
    if (info.get("aof_enabled").equals("0") && "".equals(savePoints)) {
      faults.add("it keeps nothing on disk, so set appendonly yes");
    }
    if (!faults.isEmpty()) {
      throw new IOException("Redis at " + node + " is refused: " + String.join("; ", faults));
    }
    if (info.fields().isEmpty()) {
      log.warn(
          "Redis at {} forbids INFO, so its settings aren't checked, and no write waits for a replica",
          node);
    } else if (!hasAppendOnlyFile) {
      log.warn(
          "Redis at {} doesn't persist each write, so a restart loses some or all: set appendonly yes",
          node);
    }
  }

  private static @Nullable String savePoints(Jedis redis) {
    try {
      return redis.configGet("save").get("save");
    } catch (JedisDataException hidden) {
      return null;
    }
  }
}
