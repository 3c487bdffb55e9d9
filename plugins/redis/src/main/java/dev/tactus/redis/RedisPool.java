package dev.tactus.redis;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.resps.ScanResult;
import redis.clients.jedis.util.Pool;

/**
 * A Jedis client for either mode, with a limit on its connections and on every wait. Safe on any
 * thread.
 */
final class RedisPool implements Primaries {
  private static final Duration BOOT_RETRY = Duration.ofMillis(200);
  private static final int CLUSTER_ATTEMPTS = 3;
  private static final int SCAN_PAGE = 1000;

  interface KeyAction {
    void accept(String key) throws IOException;
  }

  private final JedisClientConfig config;
  private final HostAndPort firstNode;
  private final ConnectionProvider connections;
  private final UnifiedJedis client;

  private RedisPool(Settings settings, JedisClientConfig config) {
    this.config = config;
    this.firstNode = settings.nodes().get(0);
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(settings.poolSize());
    pool.setMaxIdle(settings.poolSize());
    pool.setMaxWait(settings.timeout()); // Jedis would wait for ever.
    pool.setTimeBetweenEvictionRuns(Duration.ofSeconds(1)); // Finds dropped connections.
    pool.setJmxEnabled(false);
    if (settings.mode() == Settings.Mode.CLUSTER) {
      Set<HostAndPort> nodes = Set.copyOf(settings.nodes());
      connections = new ClusterConnections(nodes, config, pool);
      client =
          RedisClusterClient.builder()
              .nodes(nodes)
              .maxAttempts(CLUSTER_ATTEMPTS)
              .maxTotalRetriesDuration(settings.timeout())
              .clientConfig(config)
              .connectionProvider(connections)
              .build();
    } else {
      connections = new PooledConnectionProvider(new PrimaryConnections(firstNode, config), pool);
      client =
          RedisClient.builder()
              .hostAndPort(firstNode)
              .clientConfig(config)
              .connectionProvider(connections)
              .build();
    }
  }

  /**
   * Connects, waiting up to {@code boot_wait} for Redis, and checks the format of its keys.
   *
   * @throws IOException with a message for the operator
   */
  static RedisPool open(Settings settings, Logger log) throws IOException {
    JedisClientConfig config = clientConfig(settings);
    long deadline = System.nanoTime() + settings.bootWait().toNanos();
    for (boolean first = true; ; first = false) {
      try {
        return connect(settings, config);
      } catch (JedisException failure) {
        Throwable cause = Failures.rootOf(failure);
        if (!Failures.mayPass(cause) || System.nanoTime() - deadline >= 0) {
          throw new IOException(settings + " can't be used: " + cause.getMessage(), failure);
        }
        if (first) {
          log.warn(
              "Waiting up to {} s for {}: {}",
              settings.bootWait().toSeconds(),
              settings,
              cause.getMessage());
        }
      }
      try {
        Thread.sleep(BOOT_RETRY.toMillis());
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
        throw new IOException("Stopped while waiting for " + settings, stopped);
      }
    }
  }

  static JedisClientConfig clientConfig(Settings settings) throws IOException {
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder()
            .resp2()
            .clientName("tactus")
            .timeoutMillis((int) settings.timeout().toMillis())
            .user(settings.user())
            .password(settings.password());
    if (settings.tls().enabled()) {
      secure(config, settings.tls());
    }
    return config.build();
  }

  @SuppressWarnings("deprecation") // Its successor reads key stores only, and anew for each socket.
  private static void secure(DefaultJedisClientConfig.Builder config, Settings.Tls tls)
      throws IOException {
    config.ssl(true).sslSocketFactory(TlsSockets.of(tls));
  }

  private static RedisPool connect(Settings settings, JedisClientConfig config) throws IOException {
    RedisPool pool = new RedisPool(settings, config);
    try {
      new KeyFormat(pool.client, settings).check();
      return pool;
    } catch (IOException | JedisException failure) {
      pool.close();
      throw failure;
    }
  }

  /**
   * Its calls block. In a cluster it sends a command again after a timeout, so writes must be
   * idempotent.
   */
  UnifiedJedis client() {
    return client;
  }

  /** For work on one connection, with no retries. */
  ConnectionProvider connections() {
    return connections;
  }

  /** Gives the keys that match a pattern, from every primary. A key may come twice. It blocks. */
  void scan(String pattern, KeyAction action) throws IOException {
    ScanParams params = new ScanParams().match(pattern).count(SCAN_PAGE);
    for (Object primary : List.copyOf(connections.getPrimaryNodesConnectionMap().keySet())) {
      String cursor = ScanParams.SCAN_POINTER_START;
      do {
        ScanResult<String> page = scanPage(HostAndPort.from(primary.toString()), cursor, params);
        for (String key : page.getResult()) {
          action.accept(key);
        }
        cursor = page.getCursor();
      } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
    }
  }

  private ScanResult<String> scanPage(HostAndPort primary, String cursor, ScanParams params)
      throws IOException {
    return Failures.checked(
        () -> {
          try (Jedis node = new Jedis(connectionTo(primary))) {
            return node.scan(cursor, params);
          }
        });
  }

  /** Makes a connection that belongs to no pool. */
  Connection dial(HostAndPort node) {
    return new Connection(node, config);
  }

  @Override
  public HostAndPort primaryOf(int slot) {
    return connections instanceof ClusterConnections cluster
        ? requireNonNullElse(cluster.getNode(slot), firstNode)
        : firstNode;
  }

  @Override
  public Connection connectionTo(HostAndPort primary) {
    return connections instanceof ClusterConnections cluster
        ? cluster.getConnection(primary)
        : connections.getConnection();
  }

  @Override
  public void onSlotMoved(Connection connection) {
    if (connections instanceof ClusterConnections cluster) {
      cluster.renewSlotCache(connection);
    }
  }

  @Override
  public void onUnreachable(HostAndPort primary) {
    // What broke one connection has probably broken the idle ones too.
    connections
        .getConnectionMap()
        .forEach(
            (name, pool) -> {
              if (name.toString().equals(primary.toString())) {
                ((Pool<?>) pool).clear();
              }
            });
    if (connections instanceof ClusterConnections cluster) {
      cluster.renewSlotCacheAvoiding(primary);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
