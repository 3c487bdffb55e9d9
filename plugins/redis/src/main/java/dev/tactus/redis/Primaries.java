package dev.tactus.redis;

import java.io.IOException;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/** Tells a {@link Pipeline} which primary has a slot, and connects to it. Safe on any thread. */
interface Primaries extends AutoCloseable {
  /**
   * The primary that had this slot when Redis was last asked. It is the one call that never blocks.
   */
  HostAndPort primaryOf(int slot);

  /** Lends a connection, which the caller closes. */
  Connection connectionTo(HostAndPort primary) throws IOException;

  /** Asks the primary at the end of this connection where the slots are now. */
  void onSlotMoved(Connection connection);

  /** Drops the idle connections to a primary, and finds out whether a replica has replaced it. */
  void onUnreachable(HostAndPort primary);

  @Override
  void close();
}
