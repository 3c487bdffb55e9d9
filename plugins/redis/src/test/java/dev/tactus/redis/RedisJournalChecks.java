package dev.tactus.redis;

import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.B;
import static dev.tactus.store.contract.Records.C;
import static dev.tactus.store.contract.Records.END;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.KEY;
import static dev.tactus.store.contract.Records.SNAPSHOT;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.append;
import static dev.tactus.store.contract.Records.assertRefused;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.OwnerTable.Renewal;
import dev.tactus.spi.cluster.SharedJournal.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;

/**
 * What only a journal in Redis does, in either mode. Two nodes, ann and bob, share a real Redis.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RedisJournalChecks {
  private static final Lease ANN = new Lease(1, "ann", "live", Duration.ofMinutes(10));

  RedisServer server;
  Settings settings;
  RedisJournal ann;
  RedisJournal bob;
  JournalKeys keys;
  private RedisPool pool;
  private UnifiedJedis redis;

  abstract Settings.Mode mode();

  @BeforeAll
  void startRedis(@TempDir Path folder) throws IOException {
    server = RedisServer.start(mode(), folder);
  }

  @AfterAll
  void stopRedis() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void join() throws IOException {
    settings = server.settings();
    keys = new JournalKeys(settings);
    pool = RedisPool.open(settings, NOPLogger.NOP_LOGGER);
    redis = pool.client();
    ann = node("ann");
    bob = node("bob");
  }

  @AfterEach
  void leave() {
    ann.close();
    bob.close();
    pool.close();
  }

  private RedisJournal node(String name) throws IOException {
    RedisJournal journal = Backends.journal(settings, NOPLogger.NOP_LOGGER);
    journal.connect();
    journal.join(name);
    return journal;
  }

  /** Keeps the match as it is now; running the result loses all that has come since. */
  private Runnable checkpoint() {
    int shard = JournalKeys.shardOf(ID);
    Map<String, byte[]> dumps = new HashMap<>();
    for (String key :
        List.of(keys.match(ID), keys.stream(ID, 0), keys.running(shard), keys.ownerIndex(shard))) {
      dumps.put(key, redis.dump(key));
    }
    return () ->
        dumps.forEach(
            (key, dump) -> {
              redis.del(key);
              redis.restore(key, 0L, dump);
            });
  }

  private void failToWrite(Runnable write) {
    server.onEachNode(node -> node.configSet("min-replicas-to-write", "1"));
    try {
      assertThatThrownBy(write::run).hasMessageContaining("NOREPLICAS");
    } finally {
      server.onEachNode(node -> node.configSet("min-replicas-to-write", "0"));
    }
  }

  @Test
  void aMatchsHashExpiresOnceItsLastPartIsRemoved() throws IOException {
    append(ann, START);
    done(ann.roll(ID, "first", END, List.of(START)));
    done(ann.finish(ID, "second"));

    bob.remove(new Part(ID, 1, "second"));
    assertThat(redis.ttl(keys.match(ID))).isEqualTo(-1);
    bob.remove(new Part(ID, 0, "first"));

    assertThat(redis.ttl(keys.match(ID))).isPositive();
    assertThat(server.keys(settings.key("journal:*"))).containsExactly(keys.match(ID));
  }

  @Test
  void releasedKeysAndRemovedSubscribersLeaveOnlyTheShardsEpochs() {
    OwnerTable table = ann.ownerTable();
    for (int i = 0; i < 500; i++) {
      String key = "player:" + i;
      done(table.subscribe(key, "gate", 1));
      Owner first = done(table.claim(key, null, "ann", "")).orElseThrow();
      done(table.release(key, done(table.claim(key, first, "bob", "")).orElseThrow()));
      done(table.unsubscribe(key, "gate", 1));
    }

    assertThat(server.keys(settings.key("journal:*")))
        .hasSize(JournalKeys.SHARDS)
        .allMatch(key -> key.endsWith("}:epoch"));
  }

  @Test
  void anEpochRisesAfterRedisHasLostEverythingAndAfterItsClockWasSetBack() {
    OwnerTable table = ann.ownerTable();
    long first = done(table.claim("boot:chat", null, "ann", "")).orElseThrow().epoch();
    server.keys(settings.key("journal:*")).forEach(redis::del);

    Owner second = done(table.claim("boot:chat", null, "ann", "")).orElseThrow();
    assertThat(second.epoch()).isGreaterThan(first);

    long future = 2 * second.epoch();
    redis.set(keys.base(JournalKeys.shardOf("boot:chat")) + "epoch", "" + future);
    assertThat(done(table.claim("boot:chat", second, "ann", "")).orElseThrow().epoch())
        .isEqualTo(future + 1);
  }

  @Test
  void theMarksOfABarredNodeLastThirtyDays() {
    done(bob.ownerTable().bar("ann"));
    done(bob.ownerTable().fence("ann"));

    assertThat(server.keys(settings.key("*:ann")))
        .hasSize(JournalKeys.SHARDS + 1)
        .allSatisfy(
            mark ->
                assertThat(Duration.ofSeconds(redis.ttl(mark)).toHours()).isBetween(719L, 720L));
  }

  @Test
  void aRenewalRunsTheSameCommandsHoweverManyNodesAreLive() {
    done(ann.ownerTable().acquire(ANN, false));
    Map<String, String> alone = commandsOfARenewal();
    for (int id = 2; id <= 50; id++) {
      // Leases that are acquired directly need no connection each.
      Pipeline pipeline =
          new Pipeline(
              "test",
              new LazyPrimaries(settings, NOPLogger.NOP_LOGGER),
              settings,
              NOPLogger.NOP_LOGGER);
      done(
          new Leases(settings, pipeline)
              .acquire(new Lease(id, "n" + id, "live", ANN.length()), false));
      pipeline.shutDown();
    }

    assertThat(done(bob.ownerTable().leaseHolder(50))).contains("n50");
    assertThat(commandsOfARenewal()).isNotEmpty().isEqualTo(alone);
  }

  /** Counts the commands on hashes and sorted sets, which the checks of presence don't use. */
  private Map<String, String> commandsOfARenewal() {
    server.onEachNode(Jedis::configResetStat);
    assertThat(done(ann.ownerTable().renew(ANN, true, true)))
        .isEqualTo(new Renewal(true, List.of(), List.of()));
    Map<String, String> calls = new HashMap<>();
    server.onEachNode(
        node ->
            node.info("commandstats")
                .lines()
                .filter(line -> line.matches("cmdstat_(h(?!ello)|z|exists).*"))
                .map(line -> line.split("[:,]", -1))
                .forEach(fields -> calls.put(fields[0], fields[1])));
    return calls;
  }

  @Test
  void anEndFollowsAWriteThatFailed() throws IOException {
    append(ann, START);
    failToWrite(() -> append(ann, A, B));
    append(ann, END);
    assertThat(all(bob.read(ID))).containsExactly(START, A, B, END);
  }

  @Test
  void aResumeDropsAFailedWriteThatTheReaderDidNotSee() throws IOException {
    append(ann, START);
    failToWrite(() -> append(ann, A));
    done(ann.ownerTable().claim(KEY, null, "ann", ""));

    ann.resume(ID, START.size());
    append(ann, B);

    assertThat(all(bob.read(ID))).containsExactly(START, B);
  }

  @Test
  void aResumeFailsIfAFailedRollHasOutdatedItsPosition() throws IOException {
    append(ann, START);
    failToWrite(() -> done(ann.roll(ID, "one", END, List.of(START, SNAPSHOT))));

    assertThatThrownBy(() -> ann.resume(ID, START.size())).hasMessageContaining("has rolled");
    assertThat(all(bob.read(ID))).containsExactly(START, SNAPSHOT);
  }

  @Test
  void lostFramesAreALossAndTheRestIsKept() throws IOException {
    append(ann, START, A);
    Runnable lose = checkpoint();
    append(ann, B);
    lose.run();
    assertRefused(ann.append(ID, List.of(C), false), true);
    done(ann.finish(ID, "rest"));
    assertThat(all(bob.readPart(bob.finished(1).get(0)))).containsExactly(START, A);
  }

  @Test
  void aLostClaimIsALoss() throws IOException {
    append(ann, START);
    Runnable lose = checkpoint();
    takeOver(bob, "bob");
    lose.run();
    assertRefused(bob.append(ID, List.of(A), false), true);
    done(bob.finish(ID, "rest"));
    assertThat(bob.finished(9)).containsExactly(new Part(ID, 0, "rest"));
    assertThat(redis.exists(keys.ownerIndex(JournalKeys.shardOf(ID)))).isFalse();
  }

  @Test
  void aLostMatchFinishesWithNothing() throws IOException {
    append(ann, START);
    redis.del(keys.match(ID), keys.stream(ID, 0));
    assertRefused(ann.append(ID, List.of(A), false), true);
    done(ann.finish(ID, "rest"));
    assertThat(bob.finished(9)).isEmpty();
    assertThat(bob.unfinished()).isEmpty();
  }

  @Test
  void aFenceUnlistsALostMatch() throws IOException {
    append(ann, START);
    redis.del(keys.match(ID), keys.stream(ID, 0));

    assertThat(done(bob.ownerTable().fence("ann"))).isEmpty();
    assertThat(bob.unfinished()).isEmpty();
  }

  @Test
  void itGoesOnAfterRedisForgetsItsScriptsOrRestarts() throws IOException {
    append(ann, START);
    server.onEachNode(Jedis::scriptFlush);
    append(ann, A);
    server.kill();
    try {
      assertThatThrownBy(() -> append(ann, B)).cause().isExactlyInstanceOf(IOException.class);
      assertThatThrownBy(() -> done(ann.ownerTable().acquire(ANN, false)))
          .cause()
          .isExactlyInstanceOf(IOException.class);
    } finally {
      server.restart();
    }
    await()
        .ignoreExceptionsInstanceOf(CompletionException.class)
        .untilAsserted(() -> append(ann, B, C));
    await()
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(() -> assertThat(all(bob.read(ID))).containsExactly(START, A, B, C));
  }

  @Test
  void aFileHasASizeAndALifetime() throws IOException {
    ClusterDirectory directory = new RedisDirectory(redis, settings, 4);
    directory.putFile("f", new byte[4], Duration.ofHours(1));
    assertThatThrownBy(() -> directory.putFile("f", new byte[5], Duration.ofHours(1)))
        .isInstanceOf(IOException.class)
        .hasMessage("f has 5 bytes, and the limit is 4");
    assertThat(directory.file("f")).contains(new byte[4]);

    directory.putFile("f", new byte[4], Duration.ZERO);
    directory.lease("n", "held", Duration.ZERO);
    await().until(() -> directory.file("f").isEmpty() && directory.get("n").isEmpty());
  }
}
