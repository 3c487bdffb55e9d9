package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.TactusException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.helpers.NOPLogger;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;

/** A pipeline whose connections hang until the test lets them fail. Each slot has its own lane. */
class PipelineLimitsTest {
  private final CompletableFuture<Void> dialling = new CompletableFuture<>();
  private final CompletableFuture<Void> mayFail = new CompletableFuture<>();
  private final AtomicInteger dials = new AtomicInteger();
  private Pipeline pipeline;

  private final class HangingPrimaries implements Primaries {
    @Override
    public HostAndPort primaryOf(int slot) {
      return new HostAndPort("never-dialled", slot);
    }

    @Override
    public Connection connectionTo(HostAndPort primary) throws IOException {
      dials.incrementAndGet();
      dialling.complete(null);
      mayFail.join();
      throw new IOException("no connection");
    }

    @Override
    public void onSlotMoved(Connection connection) {}

    @Override
    public void onUnreachable(HostAndPort primary) {}

    @Override
    public void close() {}
  }

  /** Gives the reply to a first request, which the lane of the key "a" is then stuck on. */
  private CompletableFuture<?> start(int maxWaiting) {
    Settings settings =
        new Settings(
            Settings.Mode.CLUSTER,
            List.of("never-dialled:1"),
            null,
            null,
            null,
            new Settings.Tls(false, null, null, null),
            "test",
            1,
            Duration.ofMinutes(10),
            Duration.ZERO,
            maxWaiting);
    pipeline = new Pipeline("test", new HangingPrimaries(), settings, NOPLogger.NOP_LOGGER);
    CompletableFuture<?> first = submit(new byte[1], "a");
    dialling.join();
    return first;
  }

  @AfterEach
  void close() {
    pipeline.close(Duration.ZERO);
    mayFail.complete(null);
  }

  /** Submits one operation with a request for each key, and gives the first one's reply. */
  private CompletableFuture<?> submit(byte[] word, String... keys) {
    List<Request> requests =
        Stream.of(keys).map(key -> Request.plain(key.getBytes(UTF_8), List.of(word))).toList();
    pipeline.submit(requests);
    return requests.get(0).reply(RequestFailure::toTactusException);
  }

  private static void assertHasFailed(CompletableFuture<?> reply, String reason) {
    assertThatThrownBy(() -> reply.getNow(null))
        .cause()
        .isInstanceOfSatisfying(
            TactusException.class,
            failure -> {
              assertThat(failure.code()).isEqualTo(503);
              assertThat(failure.reason()).isEqualTo(reason);
            });
  }

  @ParameterizedTest
  @CsvSource({"3, 1, 3", "50000, 1048576, 64"})
  void aFullLaneRefusesAtOnce(int maxWaiting, int bytesEach, int taken) {
    start(maxWaiting);
    byte[] word = new byte[bytesEach];
    IntStream.range(0, taken).forEach(number -> assertThat(submit(word, "a")).isNotDone());

    assertThat(pipeline.waiting()).isEqualTo(taken);
    assertHasFailed(submit(word, "a"), "overloaded");
    assertHasFailed(submit(word, "b", "a"), "overloaded");
    assertThat(submit(word, "b")).as("a request for another primary").isNotDone();
  }

  @Test
  void anOperationCountsOnceInALane() {
    start(2);
    submit(new byte[1], "a", "a", "a");

    assertThat(pipeline.waiting()).isEqualTo(1);
    assertThat(submit(new byte[1], "a")).isNotDone();
  }

  @Test
  void aRequestIsTriedFourTimes() {
    CompletableFuture<?> reply = start(1);
    mayFail.complete(null);

    assertThat(reply).failsWithin(Duration.ofMinutes(1));
    assertHasFailed(reply, "redis_away");
    assertThat(dials).hasValue(4);
  }

  @Test
  void closingFailsWhatStillWaitsWhenItsPatienceEnds() {
    start(9);
    CompletableFuture<?> queued = submit(new byte[1], "a");

    pipeline.close(Duration.ofMillis(1));

    assertHasFailed(queued, "stopping");
    assertHasFailed(submit(new byte[1], "b"), "stopping");
  }
}
