package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.DataType;
import dev.tactus.core.value.Payload;
import java.util.concurrent.CompletableFuture;

/** The caller's half of a call: its deadline, and the stage that completes on its turn. */
final class OpenCall<R> {
  final CompletableFuture<R> stage = new CompletableFuture<>();
  private final ServiceCell caller;
  private final DataType<R> replyType;
  private final TimerQueue.Timer timer;

  OpenCall(ServiceCell caller, Class<R> replyType, long deadline) {
    this.caller = caller;
    this.replyType = caller.owner().values().dataType(replyType);
    this.timer =
        caller
            .timers()
            .addDeadline(deadline, () -> stage.completeExceptionally(Failures.timeout()));
  }

  void succeed(Payload reply) {
    caller.post(
        () -> {
          caller.timers().cancelDeadline(timer);
          try {
            stage.complete(reply instanceof Payload.None ? null : replyType.read(reply));
          } catch (RuntimeException misfit) {
            // Not the client's 400, should the caller pass it on.
            stage.completeExceptionally(
                new IllegalStateException("the reply doesn't fit: " + misfit.getMessage(), misfit));
          }
        });
  }

  void fail(TactusException failure) {
    caller.post(
        () -> {
          caller.timers().cancelDeadline(timer);
          stage.completeExceptionally(failure);
        });
  }
}
