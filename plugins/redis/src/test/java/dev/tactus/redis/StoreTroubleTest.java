package dev.tactus.redis;

import static dev.tactus.store.contract.Changes.increment;
import static dev.tactus.store.contract.Changes.lasting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tactus.api.TactusException;
import dev.tactus.ports.Ports;
import dev.tactus.spi.store.GroupId;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

class StoreTroubleTest {
  private static final GroupId GUILD = new GroupId("game", GroupId.Scope.NAMED, "guild");

  @TempDir Path folder;
  private final LogLines log = new LogLines();
  private final AtomicLong millis = new AtomicLong(1);
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private RedisServer start(Settings.Mode mode, String... options) throws IOException {
    RedisServer server = RedisServer.start(mode, folder, options);
    opened.push(server);
    return server;
  }

  private RedisStore open(Settings settings) throws IOException {
    RedisStore store = Backends.store(settings, log.logger());
    store.open(Runnable::run, () -> Instant.ofEpochMilli(millis.get()));
    opened.push(store::close);
    return store;
  }

  private static String count(RedisStore store) {
    return store
        .write(GUILD, List.of(increment("count", 1)), null)
        .toCompletableFuture()
        .join()
        .entries()
        .get(0)
        .json();
  }

  private static Settings with(
      Settings base,
      String address,
      String user,
      String password,
      Settings.Tls tls,
      Duration bootWait) {
    return new Settings(
        base.mode(),
        List.of(address),
        null,
        user,
        password,
        tls,
        base.prefix(),
        2,
        base.timeout(),
        bootWait,
        100);
  }

  @ParameterizedTest
  @EnumSource
  void callsFailWith503WhileRedisIsAwayAndWorkAfter(Settings.Mode mode) throws IOException {
    RedisServer server = start(mode);
    RedisStore store = open(server.settings());
    assertThat(count(store)).isEqualTo("1");

    server.kill();
    assertThatThrownBy(() -> count(store))
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class, away -> assertThat(away.code()).isEqualTo(503));
    server.restart();

    assertThat(count(store)).isEqualTo("2");
    await().until(() -> log.text().contains("answers again"));
    assertThat(log.text()).contains("can't be used").doesNotContain("evict", "persist");
  }

  @Test
  void aSilentRedisGives503AfterTheTimeout() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    Settings base = server.settings();
    RedisStore store =
        open(
            new Settings(
                base.mode(),
                base.addresses(),
                null,
                null,
                null,
                base.tls(),
                base.prefix(),
                2,
                Duration.ofMillis(300),
                base.bootWait(),
                100));
    server.onEachNode(redis -> redis.clientPause(Duration.ofMinutes(10).toMillis()));

    assertThatThrownBy(() -> count(store))
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class, away -> assertThat(away.code()).isEqualTo(503));
  }

  @Test
  void aWriteWhoseAnswerIsLostIsAppliedOnce() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    Settings direct = server.settings();
    LossyRelay relay = new LossyRelay(direct.nodes().get(0).getPort());
    opened.push(relay);
    RedisStore store = open(with(direct, relay.address(), null, null, direct.tls(), Duration.ZERO));

    relay.loseNextAnswerTo("INCREMENT");

    assertThat(count(store)).isEqualTo("1");
    assertThat(relay.lost()).isEqualTo(1);
    assertThat(count(store)).isEqualTo("2");
  }

  @Test
  void theAddressIsDialledAgainOnceItsRedisHasBecomeAReplica() throws IOException {
    RedisServer old = start(Settings.Mode.STANDALONE);
    int replica = old.addReplicaOf(0);
    int successor = old.port(replica);
    Settings direct = old.settings();
    LossyRelay relay = new LossyRelay(direct.nodes().get(0).getPort());
    opened.push(relay);
    RedisStore store = open(with(direct, relay.address(), null, null, direct.tls(), Duration.ZERO));
    count(store);

    relay.leadTo(successor);
    old.on(replica, Jedis::replicaofNoOne);
    old.on(0, node -> node.replicaof("127.0.0.1", successor));
    await()
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(CompletionException.class)
        .until(() -> count(store).equals("2"));
    // The lane logs after it has answered.
    await().untilAsserted(() -> assertThat(log.text()).contains("READONLY", "answers again"));
  }

  @Test
  void aWriteThatAFrozenRedisDoesNotTakeTimesOut() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    Settings settings = server.impatient(0);
    CommandArguments set =
        new CommandArguments(Protocol.Command.SET).add("k").add(new byte[15 << 20]);

    try (Jedis redis = server.node(0)) {
      redis.ping();
      server.signal(0, "STOP");
      assertThatThrownBy(
              () -> RoundTrip.of(redis.getConnection(), List.of(set), settings.timeout()))
          .hasMessageContaining("Write timed out");
    }
  }

  @Test
  void aBucketIsRefusedWhileItsSlotMovesAndFoundAfter() throws IOException {
    RedisServer server = start(Settings.Mode.CLUSTER);
    Settings settings = server.settings();
    RedisStore store = open(settings);
    count(store);
    int slot = JedisClusterCRC16.getSlot("store" + Buckets.of(GUILD));
    int owner = slot < 16_384 / 3 ? 0 : slot < 2 * 16_384 / 3 ? 1 : 2;
    int successor = (owner + 1) % 3;
    try (Jedis from = server.node(owner);
        Jedis to = server.node(successor)) {
      to.clusterSetSlotImporting(slot, from.clusterMyId());
      from.clusterSetSlotMigrating(slot, to.clusterMyId());
      for (String key : from.clusterGetKeysInSlot(slot, 100)) {
        assertThatThrownBy(() -> count(store)).hasCauseInstanceOf(TactusException.class);
        from.migrate("127.0.0.1", settings.nodes().get(successor).getPort(), key, 0, 5000);
      }
      to.clusterSetSlotNode(slot, to.clusterMyId());
      from.clusterSetSlotNode(slot, to.clusterMyId());
    }
    assertThat(count(store)).isEqualTo("2");
  }

  @Test
  void aPageOfNamesThatShareABucketIsWhole() throws IOException {
    RedisStore store = open(start(Settings.Mode.STANDALONE).settings());
    List<GroupId> groups =
        IntStream.range(10_000, 99_999)
            .mapToObj(i -> new GroupId("game", GroupId.Scope.NAMED, "g" + i))
            .filter(group -> Buckets.of(group) == 0)
            .limit(90)
            .toList();
    groups.forEach(group -> store.write(group, List.of(increment("count", 1)), null));

    assertThat(store.groups("game", GroupId.Scope.NAMED, "", 100).toCompletableFuture().join())
        .isEqualTo(groups.stream().map(GroupId::name).toList());
  }

  @Test
  void writesClearAwayWhatHasExpired() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    RedisStore store = open(server.settings());
    store
        .write(GUILD, List.of(lasting(5, increment("boost", 1))), "key")
        .toCompletableFuture()
        .join();
    try (Jedis redis = server.node(0)) {
      assertThat(redis.keys("*guild")).hasSize(3);
      millis.addAndGet(StoreBackend.KEY_LIFETIME.toMillis());
      store.write(GUILD, List.of(), null).toCompletableFuture().join();
      assertThat(redis.keys("*guild")).isEmpty();
    }
  }

  @Test
  void bootWaitsForRedis() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    Settings settings = server.settings();
    server.kill();
    assertThatThrownBy(() -> open(settings.withoutBootWait()))
        .hasMessageContaining(settings.addresses().get(0));

    CompletableFuture<Void> late =
        CompletableFuture.runAsync(
            () -> {
              await().until(() -> log.text().contains("Waiting up to 30 s"));
              assertThatCode(server::restart).doesNotThrowAnyException();
            });

    assertThat(count(open(settings))).isEqualTo("1");
    late.join();
  }

  @Test
  void keysOfAnotherFormatStopTheBoot() throws IOException {
    RedisServer server = start(Settings.Mode.STANDALONE);
    Settings settings = server.settings();
    server.onEachNode(node -> node.set(settings.key("format"), "3"));

    assertThatThrownBy(() -> open(settings)).hasMessageContaining("keys of format 3");
  }

  @Test
  void aUserLogsInOverTlsAndEachMistakeIsNamed() throws Exception {
    openssl(
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:prime256v1",
        "-nodes",
        "-subj",
        "/CN=test",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        "key.pem",
        "-out",
        "cert.pem");
    openssl(
        "pkcs12",
        "-export",
        "-in",
        "cert.pem",
        "-inkey",
        "key.pem",
        "-passout",
        "pass:sesame",
        "-out",
        "client.p12");
    Path certificate = folder.resolve("cert.pem");
    int port = Ports.reserve();
    RedisServer server =
        start(
            Settings.Mode.STANDALONE,
            "--tls-port",
            "" + port,
            "--tls-cert-file",
            "" + certificate,
            "--tls-key-file",
            "" + folder.resolve("key.pem"),
            "--tls-ca-cert-file",
            "" + certificate);
    Settings base = server.settings();
    server.onEachNode(
        node -> {
          node.aclSetUser("game", "on", ">right", "~" + base.prefix() + ":*", "+@all");
          node.aclSetUser("default", "off");
        });
    Settings.Tls tls = new Settings.Tls(true, certificate, folder.resolve("client.p12"), "sesame");
    Settings.Tls untrusting = new Settings.Tls(true, null, tls.keystore(), "sesame");
    String address = "127.0.0.1:" + port;
    Duration wait = base.bootWait();

    assertThat(count(open(with(base, address, "game", "right", tls, wait)))).isEqualTo("1");
    assertThatThrownBy(() -> open(with(base, address, "game", "wrong", tls, wait)))
        .hasMessageContaining("WRONGPASS");
    assertThatThrownBy(() -> open(with(base, address, null, null, tls, wait)))
        .hasMessageContaining("NOAUTH");
    assertThatThrownBy(() -> open(with(base, address, "game", "right", untrusting, wait)))
        .hasMessageContaining("PKIX");
    assertThatThrownBy(() -> open(with(base, "localhost:" + port, "game", "right", tls, wait)))
        .hasMessageContaining("localhost found");
    assertThat(log.text()).doesNotContain("Waiting");
  }

  private void openssl(String... arguments) throws IOException, InterruptedException {
    List<String> command = Stream.concat(Stream.of("openssl"), Stream.of(arguments)).toList();
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
  }
}
