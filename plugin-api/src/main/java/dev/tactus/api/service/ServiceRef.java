package dev.tactus.api.service;

import dev.tactus.api.Provided;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One service's reference to another. Messages between two services keep their order. It belongs to
 * the service that got it: to tell others, send them the {@link #handle}.
 */
@Provided
public interface ServiceRef {
  /** The service's handle, or 0 for a name that nobody has now. */
  long handle();

  /** Whether there is such a service now. It may be gone a moment later. */
  boolean isAlive();

  /**
   * Sends a message and expects no answer. Safe on any thread.
   *
   * @return false if the service is gone or its mailbox is full
   */
  boolean send(String method, @Nullable Object data);

  /** Sends a message with no data. */
  default boolean send(String method) {
    return send(method, null);
  }

  /** Calls with the node's default deadline, {@code limits.request_timeout}. */
  <R> CompletionStage<R> call(String method, @Nullable Object data, Class<R> replyType);

  /**
   * Calls the service. The stage completes on the caller's turn: with the reply, or with a {@link
   * dev.tactus.api.TactusException} (503 if the service is gone or overloaded, 504 at the
   * deadline).
   */
  <R> CompletionStage<R> call(
      String method, @Nullable Object data, Class<R> replyType, Duration deadline);

  /** Ends the service, after the messages that are already in its mailbox. */
  void stop();
}
