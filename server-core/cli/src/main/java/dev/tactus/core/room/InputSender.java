package dev.tactus.core.room;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Call;
import dev.tactus.core.value.Encoded;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whoever awaits the answer to an input. It hears once, usually on the room's turn. */
interface InputSender {
  InputSender NOBODY = (data, failure) -> {};

  void hear(@Nullable Encoded data, @Nullable TactusException failure);

  static InputSender of(Call<?> request) {
    return (data, failure) -> {
      if (failure == null) {
        request.reply(data);
      } else {
        request.fail(failure);
      }
    };
  }

  /** Runs {@code onSuccess} before the room goes on, and then completes {@code outcome}. */
  static InputSender of(CompletableFuture<Void> outcome, Runnable onSuccess) {
    return (data, failure) -> {
      if (failure == null) {
        onSuccess.run();
        outcome.complete(null);
      } else {
        outcome.completeExceptionally(failure);
      }
    };
  }
}
