package dev.tactus.redis;

import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.store.contract.Records;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** How the table tells a dead node from a live one, against real processes. */
class PresenceTest {
  private static final Duration LENGTH = Duration.ofMinutes(10);
  private static final Lease ANN = new Lease(1, "ann", "live", LENGTH);

  @TempDir Path folder;
  private final LogLines log = new LogLines();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private RedisServer server;
  private Settings settings;

  /** A node in a process of its own. It ends when its input does. */
  static final class Node {
    private Node() {}

    public static void main(String[] arguments) throws IOException {
      RedisJournal journal =
          Backends.journal(
              RedisServer.settings(
                  Settings.Mode.STANDALONE, List.of(arguments[0]), arguments[1], LENGTH),
              NOPLogger.NOP_LOGGER);
      journal.connect();
      System.out.println(
          "Rivals: " + journal.ownerTable().acquire(ANN, false).toCompletableFuture().join());
      System.in.readAllBytes();
    }
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private void start(Settings.Mode mode) throws IOException {
    server = RedisServer.start(mode, folder);
    opened.push(server);
    settings = server.settings();
  }

  private RedisJournal open(Settings with) throws IOException {
    RedisJournal journal = Backends.journal(with, log.logger());
    journal.connect();
    opened.push(journal::close);
    return journal;
  }

  private RedisJournal joinAnn() throws IOException {
    RedisJournal ann = open(settings);
    assertThat(done(ann.ownerTable().acquire(ANN, false))).isEmpty();
    return ann;
  }

  private static long subscribers(RedisServer redis, int index, Settings with) {
    String channel = with.key("node:ann");
    try (Jedis node = redis.node(index)) {
      return node.pubsubNumSub(channel).get(channel);
    }
  }

  private void awaitSubscribers(int index, long count) {
    await().until(() -> subscribers(server, index, settings) == count);
  }

  private boolean barsAnn() throws IOException {
    return done(open(settings).ownerTable().barIfDisconnected("ann"));
  }

  /** Sets when this Redis process is taken to have run its first lease script. */
  private void setFirstScript(long millis) {
    server.onEachNode(node -> node.hset(settings.key("{leases}:state"), "since", "" + millis));
  }

  @Test
  void aFrozenProcessStaysConnectedAndAKilledOneDoesNot() throws IOException {
    start(Settings.Mode.STANDALONE);
    Process ann =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                Node.class.getName(),
                settings.addresses().get(0),
                settings.prefix())
            .redirectError(folder.resolve("errors").toFile())
            .start();
    opened.push(ann::destroyForcibly);
    assertThat(ann.inputReader().readLine()).isEqualTo("Rivals: {}");

    RedisServer.signal(ann, "STOP");
    assertThat(barsAnn()).isFalse();

    ann.destroyForcibly().onExit().join();
    assertThat(barsAnn()).isTrue();
  }

  @Test
  void aBrokenSubscriptionIsMadeAgain() throws IOException {
    start(Settings.Mode.STANDALONE);
    joinAnn();

    server.onEachNode(
        node ->
            assertThat(node.clientKill(ClientKillParams.clientKillParams().type(ClientType.PUBSUB)))
                .isEqualTo(1));
    awaitSubscribers(0, 1);
    server.restart();
    awaitSubscribers(0, 1);

    assertThat(barsAnn()).isFalse();
  }

  @Test
  void aRestartedRedisGivesNodesASecondToComeBack() throws IOException {
    start(Settings.Mode.STANDALONE);
    joinAnn().close();
    setFirstScript(0);
    server.restart();

    assertThat(barsAnn()).as("at the new process's first script").isFalse();
    setFirstScript(Long.MAX_VALUE);
    assertThat(barsAnn()).as("within its first second").isFalse();
    setFirstScript(System.currentTimeMillis() - 1001);
    assertThat(barsAnn()).isTrue();
  }

  @Test
  void aRenewalOnTheRestartedRedisEndsThatSecondForTheNode() throws IOException {
    start(Settings.Mode.STANDALONE);
    RedisJournal ann = joinAnn();
    server.restart();
    awaitSubscribers(0, 1);
    done(ann.ownerTable().renew(ANN, false, false));
    setFirstScript(Long.MAX_VALUE);

    ann.close();
    awaitSubscribers(0, 0);

    assertThat(barsAnn()).isTrue();
  }

  @Test
  void aNodeThatRenewsWithoutItsSubscriptionCountsAsConnected() throws IOException {
    start(Settings.Mode.STANDALONE);
    joinAnn().close();
    awaitSubscribers(0, 0);

    assertThat(done(open(settings).ownerTable().renew(ANN, false, false)).isHeld()).isTrue();
    setFirstScript(0);

    assertThat(barsAnn()).isFalse();
  }

  @Test
  void theSubscriptionFollowsTheLeasesToAnotherPrimary() throws IOException {
    start(Settings.Mode.CLUSTER);
    int from = RedisServer.firstPrimaryOf("leases");
    int to = (from + 1) % 3;
    RedisJournal ann = joinAnn();
    assertThat(subscribers(server, from, settings)).isEqualTo(1);

    server.moveSlot(Leases.SLOT, from, to);

    awaitSubscribers(to, 1);
    awaitSubscribers(from, 0);
    assertThat(done(ann.ownerTable().renew(ANN, true, true)).isHeld()).isTrue();
    assertThat(barsAnn()).isFalse();
  }

  @Test
  void theSubscriptionLeavesAPrimaryThatHasBecomeAReplica() throws IOException {
    start(Settings.Mode.STANDALONE);
    RedisServer successor = RedisServer.start(Settings.Mode.STANDALONE, folder);
    opened.push(successor);
    int port = successor.settings().nodes().get(0).getPort();
    LossyRelay relay = new LossyRelay(settings.nodes().get(0).getPort());
    opened.push(relay);
    settings = server.through(relay);
    joinAnn();

    relay.leadTo(port);
    server.onEachNode(node -> node.replicaof("127.0.0.1", port));

    await().until(() -> subscribers(successor, 0, settings) == 1);
    awaitSubscribers(0, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-subscribe", "resetchannels", "-pubsub", "-info"})
  void whereRedisForbidsWhatThisNeedsOnlyALapseBarsANode(String rule) throws IOException {
    start(Settings.Mode.STANDALONE);
    try (Jedis admin = server.node(0)) {
      admin.aclSetUser("default", rule);
      joinAnn().close();
      await().until(() -> admin.clientList(ClientType.PUBSUB).isEmpty());
    }
    setFirstScript(0);
    OwnerTable table = open(settings).ownerTable();
    Lease amy = new Lease(1, "amy", "live", LENGTH);

    assertThat(barsAnn()).isFalse();
    assertThat(done(table.acquire(amy, true))).containsOnlyKeys("ann");
    server.age(settings, LENGTH);
    assertThat(done(table.acquire(amy, true))).isEmpty();
  }

  @Test
  void aRenewalDoesNotWaitBehindAppends() throws IOException {
    start(Settings.Mode.STANDALONE);
    LossyRelay relay = new LossyRelay(settings.nodes().get(0).getPort());
    opened.push(relay);
    settings = server.through(relay);
    RedisJournal ann = joinAnn();
    ann.join("ann");
    CompletableFuture<Void> resume = relay.holdNext("append");
    List<CompletableFuture<Void>> appends =
        IntStream.range(0, 1000)
            .mapToObj(id -> ann.append(id, List.of(START), false).toCompletableFuture())
            .toList();

    assertThat(done(ann.ownerTable().renew(ANN, true, true)).isHeld()).isTrue();

    assertThat(appends).noneMatch(CompletableFuture::isDone);
    resume.complete(null);
    appends.forEach(Records::done);
  }
}
