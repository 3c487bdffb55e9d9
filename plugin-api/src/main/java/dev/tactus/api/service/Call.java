package dev.tactus.api.service;

import dev.tactus.api.Provided;
import dev.tactus.api.TactusException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A message that can be answered, now or in any later callback. The first answer counts, and later
 * ones are ignored. Safe on any thread.
 */
@Provided
public interface Call<T> {
  /** What was sent; null only when the handler's type is {@code Void}. */
  T data();

  /**
   * The idempotency key, which is the same each time that this message is sent again. A room's
   * calls have one, and so has a logged-in client's request with a {@code key}. The store writes
   * and calls that the handler makes, at once or after the API's stages, get keys derived from it.
   * If they change something, a repeat gets the first answer, and the handler doesn't run.
   */
  Optional<String> key();

  /** Answers with a value. */
  void reply(@Nullable Object value);

  /** Answers with no data. */
  default void reply() {
    reply(null);
  }

  /** Answers with the stage's value or failure, when it has one. */
  default void replyWith(CompletionStage<?> stage) {
    stage.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            reply(value);
          } else {
            fail(failure);
          }
        });
  }

  /** Answers 422, with a stable word for programs and a sentence for people. */
  default void refuse(String reason, String message) {
    fail(TactusException.refused(reason, message));
  }

  /** Answers as if the handler had thrown {@code failure}. */
  void fail(Throwable failure);
}
