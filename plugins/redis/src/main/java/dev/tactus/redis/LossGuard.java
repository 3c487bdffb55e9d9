package dev.tactus.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.redis.KnownVersions.Version;
import dev.tactus.redis.RequestFailure.Kind;
import dev.tactus.redis.ScriptCall.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * Stops the store's and the journal's pipelines once the store is found to be gone, or older than
 * this node knew it. Each of the store's scripts checks its own bucket before it does anything, and
 * after a restart or a failover of Redis, each lane first checks all of its primary's. The {@link
 * LossMonitor} ends the stop. Safe on any thread.
 */
final class LossGuard {
  private static final Script PROBE = Script.load("store-version.lua", "store-probe.lua");

  private final Settings settings;
  private final Logger log;
  private final AtomicReference<@Nullable RequestFailure> loss = new AtomicReference<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable KnownVersions versions;
  private volatile Supplier<CompletionStage<Void>> fullCheck = () -> completedFuture(null);

  /** It checks nothing until {@link #start}. */
  LossGuard(Settings settings, Logger log) {
    this.settings = settings;
    this.log = log;
  }

  void start(KnownVersions known, Supplier<CompletionStage<Void>> check) {
    versions = known;
    fullCheck = check;
  }

  /**
   * Checks all buckets now. The stage fails with a {@link RequestFailure} unless they are intact.
   */
  CompletionStage<Void> checkAll() {
    RequestFailure known = loss.get();
    return known != null ? failedFuture(known) : fullCheck.get();
  }

  /** The listener runs after a restart, a failover or a loss. It must not wait for Redis. */
  void whenRedisMayHaveChanged(Runnable listener) {
    listeners.add(listener);
  }

  /** Why Redis must not be used, or null if it may be. */
  @Nullable RequestFailure loss() {
    return loss.get();
  }

  Version known(int bucket) {
    return requireNonNull(versions).of(bucket);
  }

  /** Takes note of the version in a script's reply, and gives the result. Throws at a loss. */
  Reply resultOf(int bucket, Reply reply) {
    requireIntact(bucket, reply);
    requireNonNull(versions).learn(bucket, new Version(reply.number(0), reply.number(1)));
    return reply.list(2);
  }

  private void requireIntact(int bucket, Reply reply) {
    if (reply.size() == 2) {
      throw stop(
          reply.number(0) == 0
              ? "the store is gone: bucket " + bucket + " is empty"
              : "the store is older than it was: bucket " + bucket + " lacks its last writes");
    }
  }

  /** A request that only checks a bucket. */
  Request probe(int bucket) {
    Version known = known(bucket);
    return new ScriptCall(PROBE, Buckets.base(settings, bucket) + "version")
        .with(known.era(), known.writes())
        .request();
  }

  /** Checks the buckets in these slots, before anything else is sent on a connection. It blocks. */
  void verify(Connection connection, IntPredicate hasSlot) {
    listeners.forEach(Runnable::run);
    if (versions == null) {
      return;
    }
    List<Integer> buckets =
        IntStream.range(0, Buckets.COUNT)
            .filter(bucket -> hasSlot.test(Buckets.slotOf(bucket)))
            .boxed()
            .toList();
    // Each probe carries its source, since Redis keeps no script that it has redirected.
    List<CommandArguments> probes =
        buckets.stream().map(bucket -> probe(bucket).command(new HashSet<>())).toList();
    List<Object> replies = RoundTrip.of(connection, probes, settings.timeout());
    for (int i = 0; i < replies.size(); i++) {
      Object reply = replies.get(i);
      if (!(reply instanceof JedisDataException error)) {
        // No replica has confirmed this version, so it isn't learnt.
        requireIntact(buckets.get(i), Reply.of(reply));
      } else if (!(error instanceof JedisRedirectionException)) {
        throw error;
      }
    }
  }

  /** Stops the pipelines, and gives the failure that their requests get. */
  RequestFailure stop(String cause) {
    RequestFailure failure = new RequestFailure(Kind.LOST, cause);
    if (loss.compareAndSet(null, failure)) {
      log.error("{}", explain(failure));
      listeners.forEach(Runnable::run);
    }
    return failure;
  }

  /** For the operator. */
  String explain(RequestFailure failure) {
    return "%s has lost data, so this node doesn't serve from it (%s). Put the latest data back. If you have restored it on purpose, or want to start afresh, run `tactus store accept`."
        .formatted(settings, failure.getMessage());
  }

  void resume() {
    if (loss.getAndSet(null) != null) {
      log.info("This node serves from {} again", settings);
    }
  }
}
