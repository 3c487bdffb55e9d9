package dev.tactus.redis;

import static dev.tactus.store.contract.Changes.increment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.GroupId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

/** The pipeline's order and its lanes, on a real Redis. */
class PipelineTest {
  private static final Script COUNT = new Script("return {tostring(redis.call('INCR', KEYS[1]))}");

  @TempDir Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private RedisServer server;
  private Pipeline pipeline;

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private void start(Settings.Mode mode) throws IOException {
    server = RedisServer.start(mode, folder);
    opened.push(server);
  }

  private RedisPool openPipeline(Settings settings) throws IOException {
    RedisPool pool = RedisPool.open(settings, NOPLogger.NOP_LOGGER);
    pipeline = new Pipeline("test", pool, settings, NOPLogger.NOP_LOGGER);
    opened.push(() -> pipeline.close(Duration.ZERO));
    return pool;
  }

  private static Request command(String... words) {
    return PlainCommand.of(Stream.of(words).map(word -> word.getBytes(UTF_8)).toList());
  }

  private CompletableFuture<Object> send(String... words) {
    Request request = command(words);
    pipeline.submit(List.of(request));
    return replyTo(request);
  }

  private static CompletableFuture<Object> replyTo(Request request) {
    return request.reply(RequestFailure::toTactusException);
  }

  private static GroupId groupOn(int primary) {
    return IntStream.range(0, 1000)
        .mapToObj(i -> new GroupId("game", GroupId.Scope.NAMED, "g" + i))
        .filter(group -> RedisServer.firstPrimaryOf("store" + Buckets.of(group)) == primary)
        .findFirst()
        .orElseThrow();
  }

  private static CompletableFuture<Commit> count(RedisStore store, GroupId group) {
    return store.write(group, List.of(increment("count", 1)), null).toCompletableFuture();
  }

  private static String countIn(CompletableFuture<Commit> write) {
    return write.join().entries().get(0).json();
  }

  @Test
  void aFrozenPrimaryDelaysOnlyItsOwnBuckets() throws IOException {
    start(Settings.Mode.CLUSTER);
    RedisStore store = Backends.store(server.patient(), NOPLogger.NOP_LOGGER);
    store.open(
        work -> {
          throw new RejectedExecutionException("The node's pool is full.");
        },
        InstantSource.system());
    opened.push(store::close);
    List<CompletableFuture<Commit>> stalled = new ArrayList<>();

    server.signal(0, "STOP");
    try {
      for (int i = 1; i <= 20; i++) {
        stalled.add(count(store, groupOn(0)));
        assertThat(countIn(count(store, groupOn(1)))).isEqualTo("" + i);
        assertThat(countIn(count(store, groupOn(2)))).isEqualTo("" + i);
      }
      assertThat(stalled).noneMatch(CompletableFuture::isDone);
    } finally {
      server.signal(0, "CONT");
    }

    assertThat(stalled)
        .map(PipelineTest::countIn)
        .isEqualTo(IntStream.rangeClosed(1, 20).mapToObj(Integer::toString).toList());
  }

  @Test
  void aLaterRequestWaitsForAnEarlierOneThatWentToTheSlotsFormerPrimary() throws IOException {
    start(Settings.Mode.CLUSTER);
    RedisPool pool = openPipeline(server.patient());
    int slot = JedisClusterCRC16.getSlot("b");
    server.moveSlot(slot, 0, 1);
    List<CompletableFuture<Object>> counts = new ArrayList<>();

    server.signal(0, "STOP");
    try {
      counts.add(send("INCR", "b"));
      try (var connection = pool.connectionTo(server.settings().nodes().get(1))) {
        pool.onSlotMoved(connection);
      }
      assertThat(pool.primaryOf(slot)).isEqualTo(server.settings().nodes().get(1));
      IntStream.range(1, 1000).forEach(i -> counts.add(send("INCR", "b")));
      assertThat(send("INCR", "c").join()).as("a key of the new primary's own").isEqualTo(1L);
    } finally {
      server.signal(0, "CONT");
    }

    assertThat(counts)
        .map(CompletableFuture::join)
        .isEqualTo(IntStream.rangeClosed(1, 1000).mapToObj(Long::valueOf).toList());
  }

  @Test
  void aSlotIsFoundOnAnotherPrimaryOnceItsOwnHasDied() throws IOException {
    start(Settings.Mode.CLUSTER);
    openPipeline(server.patient());
    int slot = JedisClusterCRC16.getSlot("b");
    server.moveSlot(slot, 0, 1);
    server.signal(0, "KILL");
    ScriptCall count = new ScriptCall(COUNT, "b");

    List<CompletableFuture<ScriptCall.Reply>> counts =
        IntStream.range(0, 1000).mapToObj(i -> count.submit(pipeline)).toList();

    assertThat(counts)
        .map(reply -> (int) reply.join().number(0))
        .isEqualTo(IntStream.rangeClosed(1, 1000).boxed().toList());
  }

  @Test
  void commandsKeepTheirOrderWhileTheirSlotIsBeingMoved() throws IOException {
    start(Settings.Mode.CLUSTER);
    openPipeline(server.patient());
    server.beginMove(JedisClusterCRC16.getSlot("b"), 0, 1);

    List<CompletableFuture<Object>> counts =
        IntStream.range(0, 2000).mapToObj(i -> send("INCR", "b")).toList();

    assertThat(counts)
        .map(CompletableFuture::join)
        .isEqualTo(IntStream.rangeClosed(1, 2000).mapToObj(Long::valueOf).toList());
  }

  @Test
  void aRedirectedCommandFailsRatherThanRunAfterALaterOne() throws IOException {
    start(Settings.Mode.CLUSTER);
    openPipeline(server.patient());
    send("INCR", "{b}stays").join();
    server.beginMove(JedisClusterCRC16.getSlot("b"), 0, 1);
    Request redirected = command("INCR", "{b}new");
    Request later = command("INCR", "{b}stays");

    pipeline.submit(List.of(redirected, later));

    assertThat(replyTo(later).join()).isEqualTo(2L);
    assertThatThrownBy(replyTo(redirected)::join).hasMessageContaining("can't be used");
    assertThat(send("INCR", "{b}new").join()).isEqualTo(1L);
  }

  @Test
  void aCommandWhoseReplyIsLostIsNotRepeated() throws IOException {
    start(Settings.Mode.STANDALONE);
    LossyRelay relay = new LossyRelay(server.settings().nodes().get(0).getPort());
    opened.push(relay);
    openPipeline(server.through(relay));

    relay.loseNextAnswerTo("INCR");

    assertThatThrownBy(send("INCR", "count")::join).hasMessageContaining("can't be used");
    assertThat(send("INCR", "count").join()).isEqualTo(2L);
  }

  @Test
  void scriptsKeepTheirOrderAfterRedisHasForgottenThem() throws IOException {
    start(Settings.Mode.STANDALONE);
    openPipeline(server.patient());
    ScriptCall count = new ScriptCall(COUNT, "count");
    count.submit(pipeline).join();
    server.onEachNode(Jedis::scriptFlush);

    List<CompletableFuture<ScriptCall.Reply>> counts =
        IntStream.range(0, 1000).mapToObj(i -> count.submit(pipeline)).toList();

    assertThat(counts)
        .map(reply -> (int) reply.join().number(0))
        .isEqualTo(IntStream.rangeClosed(2, 1001).boxed().toList());
  }
}
