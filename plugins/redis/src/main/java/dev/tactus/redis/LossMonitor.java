package dev.tactus.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tactus.redis.RequestFailure.Kind;
import dev.tactus.redis.ScriptCall.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Checks the store's versions on a thread and a pipeline of its own, which the {@link LossGuard}
 * never stops. So an idle node notices a loss too. It tells the other nodes of a loss, since they
 * may never have seen the lost writes. It ends the stop once the data is back, or once the operator
 * has accepted the loss.
 */
final class LossMonitor implements AutoCloseable {
  private static final Script LOSS = Script.load("loss.lua");
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final int BUCKETS_A_CHECK = 8;

  private final Settings settings;
  private final Pipeline pipeline;
  private final LossGuard guard;
  private final KnownVersions versions;
  private final Logger log;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon("redis-monitor", task));
  private String accepted = "";
  private int nextBucket;
  private @Nullable CompletableFuture<Void> nextFullCheck;

  /** It closes the pipeline and the versions at its end. */
  LossMonitor(
      Settings settings, Pipeline pipeline, LossGuard guard, KnownVersions versions, Logger log) {
    this.settings = settings;
    this.pipeline = pipeline;
    this.guard = guard;
    this.versions = versions;
    this.log = log;
  }

  /** Has all nodes forget what they knew of the store, whether they are running or not. */
  static void acceptLoss(Settings settings, Pipeline pipeline) throws IOException {
    Failures.await(call(settings, "accept").submit(pipeline));
  }

  /**
   * Blocks for a first check, and fails at a loss. That loss is not reported to other nodes: this
   * one may have been pointed at their Redis by mistake.
   */
  void start() throws IOException {
    guard.start(versions, this::checkSoon);
    BootWait.retryCheck(settings, log, this::checkAtBoot);
    thread.scheduleWithFixedDelay(this::run, PERIOD.toMillis(), PERIOD.toMillis(), MILLISECONDS);
  }

  /** All who ask before the check begins share it, since every room may ask at once. */
  private synchronized CompletionStage<Void> checkSoon() {
    if (nextFullCheck == null) {
      nextFullCheck =
          CompletableFuture.runAsync(
              () -> {
                synchronized (this) {
                  nextFullCheck = null;
                }
                check(true);
              },
              thread);
    }
    return nextFullCheck;
  }

  private void checkAtBoot() throws IOException {
    try {
      check(true);
    } catch (RequestFailure failure) {
      if (failure.kind() == Kind.LOST) {
        throw new IOException(guard.explain(failure), failure);
      }
      throw failure;
    }
  }

  private void run() {
    try {
      check(guard.loss() != null);
    } catch (RequestFailure failure) {
      if (failure.kind() == Kind.LOST) {
        pipeline.submit(
            List.of(
                call(settings, "report")
                    .with(accepted, String.valueOf(failure.getMessage()))
                    .request()));
      }
    } catch (RuntimeException | Error failure) {
      log.error("The store's versions couldn't be checked", failure);
    }
  }

  private void check(boolean checksAll) {
    Request read = call(settings, "read").request();
    pipeline.submit(List.of(read));
    Reply loss = Reply.of(read.await());
    accepted = loss.text(0);
    boolean isWhole = versions.forgetIfAccepted(loss.number(0)) || checksAll;
    if (loss.size() > 1) {
      throw guard.stop(loss.text(1));
    }
    List<Integer> buckets =
        IntStream.range(nextBucket, nextBucket + (isWhole ? Buckets.COUNT : BUCKETS_A_CHECK))
            .mapToObj(bucket -> bucket % Buckets.COUNT)
            .toList();
    nextBucket = (nextBucket + BUCKETS_A_CHECK) % Buckets.COUNT;
    List<Request> probes = buckets.stream().map(guard::probe).toList();
    pipeline.submit(probes);
    for (int i = 0; i < probes.size(); i++) {
      guard.resultOf(buckets.get(i), Reply.of(probes.get(i).await()));
    }
    if (isWhole) {
      guard.resume();
    }
  }

  private static ScriptCall call(Settings settings, String operation) {
    return new ScriptCall(LOSS, settings.key("{loss}")).with(operation);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    pipeline.close(Duration.ZERO);
    versions.close();
  }
}
