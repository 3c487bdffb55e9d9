package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Inquiry;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.timer.Scheduler;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work for a lobby's turn, asked for from any thread. It ends by the node's call deadline. */
final class Petition<T> extends Inquiry {
  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private final Optional<String> key;
  private final Supplier<CompletionStage<T>> work;

  private Petition(
      ServiceCell callee, long deadline, Optional<String> key, Supplier<CompletionStage<T>> work) {
    super(callee, deadline);
    this.key = key;
    this.work = work;
  }

  /** The work's own writes and calls derive their keys from {@code key}. */
  static <T> CompletionStage<T> send(
      Services services, ServiceCell to, Optional<String> key, Supplier<CompletionStage<T>> work) {
    long deadline = services.clock().nanos() + services.callTimeout().toNanos();
    Petition<T> petition = new Petition<>(to, deadline, key, work);
    Scheduler.Alarm alarm =
        services.clock().at(deadline, () -> petition.reject(Failures.timeout()));
    petition.outcome.whenComplete((value, failure) -> alarm.cancel());
    to.offer(petition);
    return petition.outcome;
  }

  @Override
  public Optional<String> key() {
    return key;
  }

  @Override
  protected void handle() {
    asCall(key).replyWith(work.get());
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
