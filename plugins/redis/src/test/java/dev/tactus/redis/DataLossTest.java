package dev.tactus.redis;

import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.B;
import static dev.tactus.store.contract.Records.END;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.KEY;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.all;
import static dev.tactus.store.contract.Records.append;
import static dev.tactus.store.contract.Records.done;
import static dev.tactus.store.contract.Records.takeOver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.store.GroupId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What nodes do when Redis no longer has what they knew. */
class DataLossTest extends NodeFixture {
  private static final String LOST = "503 store_lost";
  private static final GroupId UNTOUCHED = new GroupId("game", GroupId.Scope.NAMED, "untouched");

  private void accept() throws IOException {
    Backends.store(settings, log.logger()).acceptLoss();
  }

  @Test
  void noWriteLandsInAFlushedRedisUntilTheLossIsAccepted() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    ann.count(GUILD);

    server.onEachNode(Jedis::flushAll);

    assertThat(ann.count(UNTOUCHED)).isEqualTo(LOST);
    assertThat(ann.read(GUILD)).isEqualTo(LOST);
    assertThat(outcome(ann.journal().append(ID, List.of(START), false))).contains("store is gone");
    assertThat(log.text()).containsOnlyOnce("has lost data").contains("tactus store accept");
    eventually(() -> assertThat(server.keys("*")).containsExactly(settings.key("{loss}")));
    assertThatThrownBy(() -> boot("newcomer")).hasMessageContaining("the store is gone");

    accept();
    eventually(() -> assertThat(ann.count(GUILD)).isEqualTo("1"));
    server.onEachNode(Jedis::flushAll);
    assertThat(ann.count(GUILD)).as("after a second loss").isEqualTo(LOST);
  }

  @Test
  void anOlderSnapshotStopsAllBucketsAndMatchesWaitUntilTheLatestIsBack() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    append(ann.journal(), START);
    RedisServer.Backup older = server.backUp();
    ann.count(GUILD);
    append(ann.journal(), A);
    RedisServer.Backup latest = server.backUp();

    older.restore();
    assertThat(outcome(ann.journal().append(ID, List.of(B), false))).doesNotContain("frames, not");
    assertThat(ann.count(UNTOUCHED)).isEqualTo(LOST);
    assertThat(server.keys("*untouched")).isEmpty();
    assertThat(log.text()).contains("older than it was");

    latest.restore();
    eventually(() -> assertThat(ann.read(GUILD)).isEqualTo("1"));
    append(ann.journal(), B);
    assertThat(all(ann.journal().read(ID))).containsExactly(START, A, B);
  }

  @Test
  void aNodeRemembersOverARestartAndLaterWritesDoNotHideTheLoss() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    RedisServer.Backup older = server.backUp();
    ann.count(GUILD);
    ann.close();
    older.restore();
    Node newcomer = boot("newcomer");
    for (int i = 0; i < 9; i++) {
      newcomer.count(GUILD);
    }

    assertThatThrownBy(() -> boot("ann")).hasMessageContaining("older than it was");

    assertThat(newcomer.count(GUILD)).as("which a booting node doesn't stop").isEqualTo("10");
    accept();
    assertThat(boot("ann").count(GUILD)).isEqualTo("11");
  }

  @Test
  void aSnapshotFromBeforeAnAcceptedLossIsALossToo() throws IOException {
    start(Settings.Mode.STANDALONE);
    accept();
    RedisServer.Backup older = server.backUp();
    accept();
    boot("ann").close();

    older.restore();

    assertThatThrownBy(() -> boot("ann")).hasMessageContaining("has lost data");
  }

  @Test
  void anIdleNodeNoticesThatAClusterHasLostOneShard() throws IOException {
    start(Settings.Mode.CLUSTER);
    Node ann = boot("ann");
    ann.count(GUILD);

    server.on((RedisServer.firstPrimaryOf("store" + Buckets.of(GUILD)) + 1) % 3, Jedis::flushAll);

    eventually(() -> assertThat(log.text()).contains("the store is gone"));
    assertThat(ann.read(GUILD)).as("on a shard that is whole").isEqualTo(LOST);
  }

  @Test
  void aFailoverToAStaleReplicaStopsAlsoANodeThatNeverSawTheLostWrite() throws IOException {
    start(Settings.Mode.STANDALONE);
    String prefix = settings.prefix();
    boot("ann").close();
    int replica = server.addReplicaOf(0);
    server.on(replica, Jedis::replicaofNoOne);
    try (LossyRelay address = new LossyRelay(server.port(0))) {
      settings = settingsFor("127.0.0.1:" + server.port(replica), prefix);
      Node bob = boot("bob");
      settings = settingsFor(address.address(), prefix);
      Node ann = boot("ann");
      assertThat(ann.count(GUILD)).isEqualTo("1");

      address.leadTo(server.port(replica));
      server.signal(0, "KILL");

      eventually(() -> assertThat(ann.read(GUILD)).isEqualTo(LOST));
      eventually(() -> assertThat(bob.read(GUILD)).isEqualTo(LOST));
    }
  }

  private static Settings settingsFor(String address, String prefix) {
    return RedisServer.settings(
        Settings.Mode.STANDALONE, List.of(address), prefix, Duration.ofSeconds(10));
  }

  @Test
  void acceptingALossBarsTheRunningNodes() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    Lease lease = new Lease(1, "ann", "live", Duration.ofMinutes(10));
    done(ann.journal().ownerTable().acquire(lease, false));

    accept();

    assertThat(done(ann.journal().ownerTable().renew(lease, false, false)).isHeld()).isFalse();
  }

  @Test
  void aMatchWhoseEndIsLostIsEndedAgain() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    Node bob = boot("bob");
    append(ann.journal(), START, A);
    ann.close();
    RedisServer.Backup running = server.backUp();
    takeOver(bob.journal(), "bob");
    append(bob.journal(), END);
    done(bob.journal().finish(ID, "over"));

    running.restore();
    eventually(() -> assertThat(bob.journal().unfinished()).isEmpty());
    bob.close();
    running.restore();
    accept();
    assertThat(boot("ann").journal().unfinished()).containsExactly(ID);
    RedisJournal restarted = boot("bob").journal();

    assertThat(done(restarted.ownerTable().owner(KEY))).isEmpty();
    assertThat(restarted.finished(9))
        .containsExactly(new Part(ID, 0, "damaged-" + Long.toUnsignedString(ID)));
    assertThat(log.text()).contains("has lost the end of room " + Long.toUnsignedString(ID));
  }

  @Test
  void theNodeThatArchivedAMatchEndsItAgainIfItsOwnerIsGone() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    RedisJournal archiver = boot("archiver").journal();
    append(ann.journal(), START);
    RedisServer.Backup running = server.backUp();
    done(ann.journal().finish(ID, "over"));
    archiver.remove(new Part(ID, 0, "over"));
    ann.close();

    running.restore();

    eventually(() -> assertThat(archiver.unfinished()).isEmpty());
  }

  @Test
  void onlyTheLatestEndsAreRemembered() throws IOException {
    start(Settings.Mode.STANDALONE);
    RedisJournal journal = boot("ann").journal();
    done(journal.append(1, List.of(START), false));
    done(journal.append(2, List.of(START), false));

    try (RedisPool pool = RedisPool.open(settings, log.logger());
        EndedMatches ended =
            new EndedMatches(
                folder.resolve("ended"), pool.client(), new JournalKeys(settings), log.logger())) {
      LongStream.rangeClosed(1, 65_537).forEach(ended::add);
      ended.check();
    }

    assertThat(journal.unfinished()).containsExactly(1L);
  }

  @Test
  void aMatchThatIsFirstToMeetAFlushedRedisOnlyWaits() throws IOException {
    start(Settings.Mode.STANDALONE);
    Node ann = boot("ann");
    ann.count(GUILD);
    ann.journal().append(ID, List.of(START), false).toCompletableFuture().join();
    server.onEachNode(Jedis::flushAll);
    assertThat(outcome(ann.journal().append(ID, List.of(), false))).contains("store is gone");
  }
}
