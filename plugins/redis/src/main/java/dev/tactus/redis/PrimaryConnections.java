package dev.tactus.redis;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Makes connections to a Redis that is no cluster, and drops each one from its pool once Redis says
 * that it is a replica. After a failover the address leads to the new primary, but open connections
 * still lead to the old one. It answers pings, so Jedis would otherwise keep them for good.
 */
final class PrimaryConnections extends ConnectionFactory {
  private final HostAndPort node;
  private final Supplier<HostAndPort> primary;
  private final JedisClientConfig config;
  private final AtomicInteger generation = new AtomicInteger();

  /** {@code node} only names the pool, and {@code primary} says where to connect now. */
  PrimaryConnections(HostAndPort node, Supplier<HostAndPort> primary, JedisClientConfig config) {
    super(node, config);
    this.node = node;
    this.primary = primary;
    this.config = config;
  }

  @Override
  public PooledObject<Connection> makeObject() {
    int madeIn = generation.get();
    return new DefaultPooledObject<>(new ToPrimary(primary.get(), config, madeIn));
  }

  /** Has the pool replace each connection that exists now, also one that is in use. */
  void outdateAll() {
    generation.incrementAndGet();
  }

  /** The pool drops a connection for which this throws, and lends another. */
  @Override
  public void activateObject(PooledObject<Connection> pooled) {
    if (pooled.getBorrowedCount() > 1
        && ((ToPrimary) pooled.getObject()).generation != generation.get()) {
      throw new JedisConnectionException("It may lead to a former primary");
    }
  }

  /** Jedis names the pool by this. */
  @Override
  public String toString() {
    return node.toString();
  }

  private static final class ToPrimary extends Connection {
    final int generation;
    private boolean isDemoted;

    ToPrimary(HostAndPort node, JedisClientConfig config, int generation) {
      super(node, config);
      this.generation = generation;
    }

    @Override
    protected Object readProtocolWithCheckingBroken() {
      try {
        return super.readProtocolWithCheckingBroken();
      } catch (JedisDataException refusal) {
        isDemoted |= String.valueOf(refusal.getMessage()).matches("(READONLY|MASTERDOWN) .*");
        throw refusal;
      }
    }

    /** It is marked broken only now, because Jedis reads no more replies from a broken one. */
    @Override
    public void close() {
      if (isDemoted) {
        setBroken();
      }
      super.close();
    }
  }
}
