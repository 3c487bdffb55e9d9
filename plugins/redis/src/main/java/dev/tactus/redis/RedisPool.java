package dev.tactus.redis;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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
 * A Jedis client for any mode, with a limit on its connections and on every wait. Safe on any
 * thread.
 */
final class RedisPool implements Primaries {
  private static final int CLUSTER_ATTEMPTS = 3;
  private static final int SCAN_PAGE = 1000;

  interface KeyAction {
    void accept(String key) throws IOException;
  }

  private final JedisClientConfig config;
  private final HostAndPort firstNode;
  private final @Nullable Sentinels sentinels;
  private final PrimaryConnections primaryConnections;
  private final ConnectionProvider connections;
  private final UnifiedJedis client;

  private RedisPool(Settings settings, JedisClientConfig config, @Nullable Sentinels sentinels) {
    this.sentinels = sentinels;
    this.config = config;
    this.firstNode = settings.nodes().get(0);
    this.primaryConnections = new PrimaryConnections(firstNode, () -> addressOf(firstNode), config);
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
      connections = new PooledConnectionProvider(primaryConnections, pool);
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
    JedisClientConfig config = clientConfig(settings, settings.user(), settings.password());
    Settings.Sentinel sentinel = settings.sentinel();
    Sentinels sentinels =
        sentinel == null
            ? null
            : new Sentinels(
                settings.nodes(),
                sentinel.name(),
                clientConfig(settings, sentinel.user(), sentinel.password()));
    return BootWait.retry(settings, log, () -> connect(settings, config, sentinels));
  }

  private static JedisClientConfig clientConfig(
      Settings settings, @Nullable String user, @Nullable String password) throws IOException {
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder()
            .resp2()
            .clientName("tactus")
            .timeoutMillis((int) settings.timeout().toMillis())
            .user(user)
            .password(password);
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

  private static RedisPool connect(
      Settings settings, JedisClientConfig config, @Nullable Sentinels sentinels)
      throws IOException {
    RedisPool pool = new RedisPool(settings, config, sentinels);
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

  List<HostAndPort> primaries() {
    return connections.getPrimaryNodesConnectionMap().keySet().stream()
        .map(name -> HostAndPort.from(name.toString()))
        .toList();
  }

  /** Gives the keys that match a pattern, from every primary. A key may come twice. It blocks. */
  void scan(String pattern, KeyAction action) throws IOException {
    ScanParams params = new ScanParams().match(pattern).count(SCAN_PAGE);
    for (HostAndPort primary : primaries()) {
      String cursor = ScanParams.SCAN_POINTER_START;
      do {
        ScanResult<String> page = scanPage(primary, cursor, params);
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
    return new Connection(addressOf(node), config);
  }

  /** With Sentinel, the first sentinel's address stands for the primary until it is dialled. */
  private HostAndPort addressOf(HostAndPort node) {
    return sentinels == null ? node : sentinels.primary();
  }

  /**
   * The old ones may lead to a former primary, which would still answer reads. In a Redis Cluster
   * that one redirects them instead.
   */
  void renewConnections() {
    primaryConnections.outdateAll();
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
    // What broke one connection has probably broken the others too.
    renewConnections();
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
    } else if (sentinels != null) {
      sentinels.askAnotherNext();
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
