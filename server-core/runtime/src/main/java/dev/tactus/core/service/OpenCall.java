package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Payload;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The caller's half of a call: its deadline, and the stage that completes on its turn. */
final class OpenCall<R> implements Replies {
  final CompletableFuture<R> stage = new CompletableFuture<>();

  private final ServiceCell caller;
  private final DataType<R> replyType;
  private final long timer;
  private final @Nullable IdempotencyScope cause;
  private boolean isOver;

  OpenCall(ServiceCell caller, DataType<R> replyType, long deadline) {
    this.caller = caller;
    this.cause = caller.key.scope();
    this.replyType = replyType;
    this.timer = caller.timers().add(deadline, () -> fail(Failures.timeout()));
    caller.beginWait();
  }

  @Override
  public void succeed(Payload reply) {
    caller.post(
        () -> {
          resume();
          try {
            stage.complete(reply instanceof Payload.None ? null : replyType.read(reply));
          } catch (RuntimeException misfit) {
            stage.completeExceptionally(Failures.misfit(misfit));
          }
        });
  }

  @Override
  public void fail(TactusException failure) {
    caller.post(
        () -> {
          resume();
          stage.completeExceptionally(failure);
        });
  }

  private void resume() {
    if (!isOver) {
      isOver = true;
      caller.endWait(cause);
      caller.timers().cancel(timer);
    }
    caller.key.actFor(cause);
  }
}
