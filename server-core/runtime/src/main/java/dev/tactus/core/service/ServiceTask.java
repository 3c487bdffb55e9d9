package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Encoded;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work for a service's turn, requested from any thread. It fails if it misses its deadline. */
public final class ServiceTask<T> extends RequestMessage {
  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private final @Nullable MessageKey key;
  private final Supplier<CompletionStage<T>> work;

  private ServiceTask(
      ServiceCell callee,
      long deadline,
      @Nullable MessageKey key,
      Supplier<CompletionStage<T>> work) {
    super(callee, deadline);
    this.key = key;
    this.work = work;
  }

  /** Sends work that is handled as a call under that key is: a repeat gets its first result. */
  public static CompletionStage<Encoded> send(
      ServiceCell to, MessageKey key, Supplier<CompletionStage<Encoded>> work) {
    return send(to, to.services.callTimeout(), key, work);
  }

  /** Sends work that has no idempotency key, with its own time limit. */
  public static <T> CompletionStage<T> send(
      ServiceCell to, Duration limit, Supplier<CompletionStage<T>> work) {
    return send(to, limit, null, work);
  }

  private static <T> CompletionStage<T> send(
      ServiceCell to, Duration limit, @Nullable MessageKey key, Supplier<CompletionStage<T>> work) {
    Services services = to.services;
    long deadline = services.clock().nanos() + limit.toNanos();
    ServiceTask<T> task = new ServiceTask<>(to, deadline, key, work);
    Scheduler.Alarm alarm = services.clock().at(deadline, () -> task.reject(Failures.timeout()));
    task.outcome.whenComplete((value, failure) -> alarm.cancel());
    to.offer(task);
    return task.outcome;
  }

  @Override
  protected @Nullable MessageKey messageKey() {
    return key;
  }

  @Override
  protected void handle() {
    asCall(work).replyWith(work.get());
  }

  @Override
  @SuppressWarnings("unchecked") // Only the work's own stage replies.
  protected void sendReply(@Nullable Object value) {
    outcome.complete((T) value);
  }

  @Override
  protected void sendFailure(TactusException failure) {
    outcome.completeExceptionally(failure);
  }
}
