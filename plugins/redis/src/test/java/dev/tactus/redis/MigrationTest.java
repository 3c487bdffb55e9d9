package dev.tactus.redis;

import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.keyOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.UnifiedJedis;

/** Opens the keys that release 0.1.0 has left in Redis. */
class MigrationTest {
  private static final Path RELEASED =
      Path.of(System.getProperty("tactus.home"))
          .resolve("testing/system-tests/src/test/resources/released/0.1.0/redis.txt");
  private static final long RUNNING = 2035805098082305L;
  private static final String OLD_NODE = "1/ac6c2b491c28849e";
  private static final Lease NEW_NODE = new Lease(1, "1/beef", "live", Duration.ofMinutes(10));
  private static final List<String> ROOMS =
      List.of("room:tally:lobby", "room:zone:{east}:名前", "room:zone:*");

  @TempDir Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private RedisServer server;
  private Settings settings;
  private UnifiedJedis redis;

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  /** The released data has no room with a key, so it adds some as that release wrote them. */
  private void load(Settings.Mode mode) throws IOException {
    server = RedisServer.start(mode, folder);
    opened.push(server);
    settings = RedisServer.settings(mode, server.addresses(), "tactus", Duration.ofSeconds(10));
    assertThat(server.runCommands(RELEASED)).doesNotContain("ERR", "Invalid");
    RedisPool pool = RedisPool.open(settings, NOPLogger.NOP_LOGGER);
    opened.push(pool);
    redis = pool.client();
    ROOMS.forEach(room -> redis.set("tactus:directory:name:" + room, RUNNING + " ABCD"));
    redis.set("tactus:directory:name:node:2", "2/1");
    assertThat(redis.get("tactus:format")).isEqualTo("1");
  }

  private RedisJournal open() throws IOException {
    RedisJournal journal = Backends.journal(settings, NOPLogger.NOP_LOGGER);
    journal.connect();
    synchronized (opened) {
      opened.push(journal::close);
    }
    return journal;
  }

  private Set<Row> dumpStore() throws IOException {
    RedisStore store = Backends.store(settings, NOPLogger.NOP_LOGGER);
    store.open(Runnable::run, () -> Instant.EPOCH);
    opened.push(store::close);
    Set<Row> rows = new HashSet<>();
    store.dump(rows::add);
    done(store.restore(List.copyOf(rows)));
    return rows;
  }

  private void assertMigrated(RedisJournal journal) throws IOException {
    assertThat(redis.get("tactus:format")).isEqualTo("2");
    assertThat(server.keys("tactus:directory:name:*"))
        .singleElement()
        .asString()
        .contains("fresh:");
    assertThat(journal.unfinished()).containsExactly(RUNNING);
    assertThat(all(journal.readPart(journal.finished(9).get(0)))).hasSize(10);
    OwnerTable table = journal.ownerTable();
    journal.join(NEW_NODE.node());
    assertThat(done(table.acquire(NEW_NODE, false))).isEmpty();
    assertThat(done(table.renew(NEW_NODE, false, true)).failovers())
        .containsExactlyInAnyOrder(OLD_NODE, Migration.FORMER_OWNER);

    assertThat(done(table.fence(Migration.FORMER_OWNER)))
        .containsOnlyKeys(ROOMS)
        .allSatisfy((key, owner) -> assertThat(owner.value()).isEqualTo(RUNNING + " ABCD"));
    Owner old = new Owner(OLD_NODE, 1, "");
    assertThat(done(table.fence(OLD_NODE))).isEqualTo(Map.of(keyOf(RUNNING), old));
    assertThat(done(table.claim(keyOf(RUNNING), old, NEW_NODE.node(), "")))
        .contains(new Owner(NEW_NODE.node(), 2, ""));
    done(journal.append(RUNNING, List.of(A), false));
    assertThat(all(journal.read(RUNNING))).hasSize(7).endsWith(A);
    assertThat(all(journal.readLatest(RUNNING))).hasSize(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "CLUSTER"})
  void releasedDataOpensWholeAndTheStoreAloneMigratesNothing(Settings.Mode mode)
      throws IOException {
    load(mode);
    Set<Row> rows = dumpStore();
    assertThat(rows).hasSizeGreaterThan(10);
    assertThat(redis.get("tactus:format")).isEqualTo("1");

    assertMigrated(open());

    assertThat(dumpStore()).isEqualTo(rows);
  }

  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "CLUSTER"})
  void severalNodesMayMigrateAtOnce(Settings.Mode mode) throws Exception {
    load(mode);
    List<FutureTask<RedisJournal>> boots =
        Stream.generate(() -> new FutureTask<>(this::open)).limit(4).toList();

    boots.forEach(boot -> new Thread(boot).start());

    for (FutureTask<RedisJournal> boot : boots) {
      assertThat(boot.get().unfinished()).containsExactly(RUNNING);
    }
    assertMigrated(boots.get(0).get());
  }

  /** Redis refuses one command, which stops the migration at the step that first needs it. */
  @ParameterizedTest
  @ValueSource(strings = {"hsetnx", "zscore", "hdel", "scan", "time", "del"})
  void theNextBootCompletesAMigrationThatStopped(String command) throws IOException {
    load(Settings.Mode.STANDALONE);
    server.onEachNode(node -> node.aclSetUser("default", "-" + command));
    assertThatThrownBy(this::open).isInstanceOf(IOException.class);
    server.onEachNode(node -> node.aclSetUser("default", "+@all"));
    assertThat(redis.get("tactus:format")).isEqualTo("1-to-2");
    assertThat(dumpStore()).hasSizeGreaterThan(10);

    assertMigrated(open());
  }

  @Test
  void aNodeThatMigratesLateBarsNoNewOwnerAndRevivesNoRoom() throws IOException {
    load(Settings.Mode.STANDALONE);
    RedisJournal first = open();
    assertMigrated(first);
    OwnerTable table = first.ownerTable();
    String closed = ROOMS.get(0);
    done(table.release(closed, done(table.owner(closed)).orElseThrow()));
    // This is what a node would go on from, had it paused in the middle of its migration.
    redis.set("tactus:format", "1-to-2");
    redis.set("tactus:directory:name:" + closed, RUNNING + " ABCD");

    open();

    assertThat(done(table.renew(NEW_NODE, false, false)).isHeld()).isTrue();
    assertThat(done(table.owner(closed))).isEmpty();
  }

  @Test
  void aLaterFormatStopsTheJournal() throws IOException {
    load(Settings.Mode.STANDALONE);
    redis.set("tactus:format", "3");

    assertThatThrownBy(this::open).hasMessageContaining("keys of format 3");
    assertThat(redis.get("tactus:format")).isEqualTo("3");
  }
}
