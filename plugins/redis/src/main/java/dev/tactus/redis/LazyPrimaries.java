package dev.tactus.redis;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/**
 * Opens a {@link RedisPool} when the first connection is asked for. Until then every slot is sent
 * to the first address, which redirects those that it doesn't have.
 */
final class LazyPrimaries implements Primaries {
  private final Settings settings;
  private final Logger log;
  private volatile @Nullable RedisPool pool;

  LazyPrimaries(Settings settings, Logger log) {
    this.settings = settings;
    this.log = log;
  }

  @Override
  public HostAndPort primaryOf(int slot) {
    RedisPool open = pool;
    return open == null ? settings.nodes().get(0) : open.primaryOf(slot);
  }

  @Override
  public Connection connectionTo(HostAndPort primary) throws IOException {
    return open().connectionTo(primary);
  }

  private synchronized RedisPool open() throws IOException {
    if (pool == null) {
      pool = RedisPool.open(settings.withoutBootWait(), log);
    }
    return pool;
  }

  @Override
  public void onSlotMoved(Connection connection) {
    RedisPool open = pool;
    if (open != null) {
      open.onSlotMoved(connection);
    }
  }

  @Override
  public void onUnreachable(HostAndPort primary) {
    RedisPool open = pool;
    if (open != null) {
      open.onUnreachable(primary);
    }
  }

  @Override
  public void close() {
    RedisPool open = pool;
    if (open != null) {
      open.close();
    }
  }
}
