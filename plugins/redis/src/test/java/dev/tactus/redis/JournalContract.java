package dev.tactus.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tactus.spi.cluster.ClusterDirectory;
import dev.tactus.spi.cluster.NotOwnerException;
import dev.tactus.spi.cluster.SharedJournal.Part;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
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

/** Two nodes, ann and bob, on one real Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JournalContract {
  static final long ID = -7;
  static final Frame START = frame(Frame.START, "start");
  static final Frame END = frame(Frame.END, "end");
  static final Frame SNAPSHOT = frame(Frame.SNAPSHOT, "snapshot");
  static final Frame A = frame(871, "a");
  static final Frame B = new Frame(-2, -1, ByteString.copyFrom(new byte[] {0, -1, 13, 10}));
  static final Frame C = frame(871, "");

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
    RedisJournal journal = new RedisJournal(settings, NOPLogger.NOP_LOGGER);
    journal.connect();
    journal.join(name);
    return journal;
  }

  static Frame frame(int cmd, String data) {
    return new Frame(cmd, 3, ByteString.copyFromUtf8(data));
  }

  static void done(CompletionStage<Void> stage) throws Exception {
    stage.toCompletableFuture().get(30, TimeUnit.SECONDS);
  }

  static void append(RedisJournal node, Frame... frames) throws Exception {
    done(node.append(ID, List.of(frames), false));
  }

  static List<Frame> all(Frames record) throws IOException {
    List<Frame> frames = new ArrayList<>();
    for (Frame frame = record.next(); frame != null; frame = record.next()) {
      frames.add(frame);
    }
    return frames;
  }

  private static void assertRefused(CompletionStage<Void> write, boolean isLoss) {
    assertThatThrownBy(() -> done(write))
        .cause()
        .isInstanceOfSatisfying(
            NotOwnerException.class, refusal -> assertThat(refusal.isLoss()).isEqualTo(isLoss));
  }

  /** Keeps the match as it is now; running the result loses all that has come since. */
  private Runnable checkpoint() {
    Map<String, byte[]> dumps = new HashMap<>();
    for (String key :
        List.of(keys.match(ID), keys.stream(ID, 0), keys.running(JournalKeys.shardOf(ID)))) {
      dumps.put(key, redis.dump(key));
    }
    return () ->
        dumps.forEach(
            (key, dump) -> {
              redis.del(key);
              redis.restore(key, 0L, dump);
            });
  }

  @Test
  void aMatchRunsRollsFinishesAndIsRemoved() throws Exception {
    append(ann, START, A);
    append(ann);
    assertThat(bob.owners()).isEqualTo(Map.of(ID, "ann"));
    done(ann.roll(ID, "a {duel} 一", END, List.of(START, SNAPSHOT)));
    append(ann, B, C);
    assertThat(all(bob.read(ID))).containsExactly(START, SNAPSHOT, B, C);
    done(ann.finish(ID, ""));
    done(ann.finish(ID, ""));

    assertThat(bob.owners()).isEmpty();
    assertThat(bob.owner(ID)).isEmpty();
    assertThat(bob.claim(ID, "ann")).isEmpty();
    List<Part> parts = bob.finished(10);
    assertThat(parts).containsExactly(new Part(ID, 0, "a {duel} 一"), new Part(ID, 1, ""));
    assertThat(bob.finished(1)).containsExactly(parts.get(0));
    assertThat(all(bob.read(ID))).containsExactly(START, SNAPSHOT, B, C);
    List<Frame> starts = new ArrayList<>();
    bob.forEachStart(starts::add);
    assertThat(starts).containsExactly(START);

    bob.remove(parts.get(1));
    bob.remove(parts.get(1));
    assertThat(all(bob.read(ID))).containsExactly(START, A, END);
    assertThat(redis.ttl(keys.match(ID))).isEqualTo(-1);
    bob.remove(parts.get(0));
    assertThat(bob.finished(10)).isEmpty();
    assertThatThrownBy(() -> bob.read(ID)).isInstanceOf(NoSuchFileException.class);
    assertThat(redis.exists(keys.stream(ID, 0), keys.stream(ID, 1))).isZero();
    assertThat(redis.ttl(keys.match(ID))).isPositive();
  }

  @Test
  void aClaimFencesTheOldOwner() throws Exception {
    append(ann, START, A);
    assertRefused(bob.append(ID, List.of(START), false), false);
    assertThat(bob.claim(ID, "cat")).isEmpty();
    assertThat(bob.claim(ID, "ann")).hasValue(2);

    assertRefused(ann.append(ID, List.of(B), false), false);
    assertRefused(ann.roll(ID, "x", END, List.of(START)), false);
    assertRefused(ann.finish(ID, "x"), false);
    append(bob, C);
    assertThat(all(ann.read(ID))).containsExactly(START, A, C);
    assertThat(ann.owner(ID)).contains("bob");
    assertThat(bob.claim(ID, "cat")).hasValue(3);

    assertThat(bob.setAside(ID)).isEqualTo("damaged-18446744073709551609");
    bob.remove(bob.finished(1).get(0));
    assertRefused(ann.append(ID, List.of(B), false), false);
  }

  @Test
  void ofTwoRivalsOneWinsEachMatch() throws Exception {
    List<Long> ids = LongStream.range(0, 200).boxed().toList();
    done(
        CompletableFuture.allOf(
            ids.stream()
                .map(id -> ann.append(id, List.of(START), false).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new)));
    RedisJournal cat = node("cat");
    FutureTask<List<Long>> rival = new FutureTask<>(() -> claimAll(cat, ids));
    new Thread(rival).start();
    List<Long> bobs = claimAll(bob, ids);
    List<Long> cats = rival.get();
    cat.close();

    assertThat(Stream.concat(bobs.stream(), cats.stream()))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(ann.owners())
        .hasSize(200)
        .allSatisfy((id, owner) -> assertThat(owner).isEqualTo(bobs.contains(id) ? "bob" : "cat"));
  }

  private static List<Long> claimAll(RedisJournal node, List<Long> ids) throws IOException {
    List<Long> won = new ArrayList<>();
    for (long id : ids) {
      node.claim(id, "ann").ifPresent(epoch -> won.add(id));
    }
    return won;
  }

  /** A twin under ann's name makes each write first, as a try whose answer was lost would. */
  @Test
  void aRepeatKeepsNothingTwice() throws Exception {
    RedisJournal twin = node("ann");
    append(twin, START, A);
    append(ann, START, A, B);
    append(twin, B);
    done(twin.roll(ID, "one", END, List.of(START, SNAPSHOT)));
    done(ann.roll(ID, "one", END, List.of(START, SNAPSHOT)));
    append(ann, C);
    twin.close();

    assertThat(bob.finished(9)).containsExactly(new Part(ID, 0, "one"));
    assertThat(all(bob.readPart(new Part(ID, 0, "one")))).containsExactly(START, A, B, END);
    assertThat(all(bob.read(ID))).containsExactly(START, SNAPSHOT, C);
    assertThat(bob.claim(ID, "ann")).hasValue(2);
  }

  @Test
  void anEndFollowsAWriteThatFailed() throws Exception {
    append(ann, START);
    server.onEachNode(node -> node.configSet("maxmemory", "1"));
    try {
      assertThatThrownBy(() -> append(ann, A, B)).hasMessageContaining("OOM");
    } finally {
      server.onEachNode(node -> node.configSet("maxmemory", "0"));
    }
    append(ann, END);
    assertThat(all(bob.read(ID))).containsExactly(START, A, B, END);
  }

  @Test
  void lostFramesAreALossAndTheRestIsKept() throws Exception {
    append(ann, START, A);
    Runnable lose = checkpoint();
    append(ann, B);
    lose.run();
    assertRefused(ann.append(ID, List.of(C), false), true);
    done(ann.finish(ID, "rest"));
    assertThat(all(bob.readPart(bob.finished(1).get(0)))).containsExactly(START, A);
  }

  @Test
  void aLostClaimIsALoss() throws Exception {
    append(ann, START);
    Runnable lose = checkpoint();
    bob.claim(ID, "ann");
    lose.run();
    assertRefused(bob.append(ID, List.of(A), false), true);
    done(bob.finish(ID, "rest"));
    assertThat(bob.finished(9)).containsExactly(new Part(ID, 0, "rest"));
  }

  @Test
  void aLostMatchFinishesWithNothing() throws Exception {
    append(ann, START);
    redis.del(keys.match(ID), keys.stream(ID, 0));
    assertRefused(ann.append(ID, List.of(A), false), true);
    done(ann.finish(ID, "rest"));
    assertThat(bob.finished(9)).isEmpty();
    assertThat(bob.owners()).isEmpty();
  }

  @Test
  void aTakeoverSkipsToTheSnapshotAndMayCut() throws Exception {
    append(ann, START, A, SNAPSHOT, B, frame(Frame.SNAPSHOT, "later"), C);
    bob.claim(ID, "ann");
    Frames latest = bob.readLatest(ID);
    assertThat(all(latest)).containsExactly(START, frame(Frame.SNAPSHOT, "later"), C);
    bob.resume(ID, latest.position());
    assertThat(all(bob.read(ID))).hasSize(6);

    assertThatThrownBy(() -> bob.resume(ID, 1)).hasMessageContaining("ends at byte 1");
    bob.resume(ID, Stream.of(START, A, SNAPSHOT, B).mapToLong(Frame::size).sum());
    append(bob, A);
    assertThat(all(bob.read(ID))).containsExactly(START, A, SNAPSHOT, B, A);
    assertThat(all(bob.readLatest(ID))).containsExactly(START, SNAPSHOT, B, A);
  }

  @Test
  void aLongRecordIsReadInPages() throws Exception {
    List<Frame> frames = new ArrayList<>(List.of(START));
    IntStream.range(1, 3000)
        .forEach(i -> frames.add(frame(871, i % 1400 == 0 ? "x".repeat(2 << 20) : "" + i)));
    done(ann.append(ID, frames, true));
    assertThat(all(bob.read(ID))).isEqualTo(frames);
  }

  @Test
  void itGoesOnAfterRedisForgetsItsScriptsOrRestarts() throws Exception {
    append(ann, START);
    server.onEachNode(Jedis::scriptFlush);
    append(ann, A);
    server.kill();
    try {
      assertThatThrownBy(() -> append(ann, B)).cause().isExactlyInstanceOf(IOException.class);
    } finally {
      server.restart();
    }
    Awaitility.await()
        .ignoreExceptionsInstanceOf(ExecutionException.class)
        .untilAsserted(() -> append(ann, B, C));
    Awaitility.await()
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(() -> assertThat(all(bob.read(ID))).containsExactly(START, A, B, C));
  }

  @Test
  void namesAreSwappedAndLeased() throws Exception {
    ClusterDirectory directory = ann.directory();
    assertThat(directory.swap("n", "", "一")).isEqualTo("一");
    assertThat(bob.directory().swap("n", "", "two")).isEqualTo("一");
    assertThat(directory.swap("n", "一", "")).isEmpty();
    directory.lease("n", "held", Duration.ofHours(1));
    assertThat(directory.get("n")).isEqualTo("held");
    directory.lease("n", "held", Duration.ZERO);
    Awaitility.await().until(() -> directory.get("n").isEmpty());
  }

  @Test
  void aFileIsKeptAndReplaced() throws Exception {
    byte[] content = new byte[1_300_000];
    new Random(1).nextBytes(content);
    assertThat(bob.directory().file("f")).isEmpty();
    ann.directory().putFile("f", content, Duration.ofHours(1));
    assertThat(bob.directory().file("f")).contains(content);
    ann.directory().putFile("f", new byte[0], Duration.ofHours(1));
    assertThat(bob.directory().file("f")).contains(new byte[0]);
  }

  @Test
  void aFileHasASizeAndALifetime() throws Exception {
    ClusterDirectory directory = new RedisDirectory(redis, settings, 4);
    directory.putFile("f", new byte[4], Duration.ofHours(1));
    assertThatThrownBy(() -> directory.putFile("f", new byte[5], Duration.ofHours(1)))
        .isInstanceOf(IOException.class)
        .hasMessage("f has 5 bytes, and the limit is 4");
    assertThat(directory.file("f")).contains(new byte[4]);

    directory.putFile("f", new byte[4], Duration.ZERO);
    Awaitility.await().until(() -> directory.file("f").isEmpty());
  }
}
