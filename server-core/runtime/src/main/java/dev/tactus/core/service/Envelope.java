package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.core.value.Payload;
import org.jspecify.annotations.Nullable;

/**
 * A message for a service that may be on another node.
 *
 * @param key the idempotency key
 * @param caller null if no answer is wanted
 */
public record Envelope(
    String method, Payload payload, @Nullable String key, @Nullable Replies caller, long deadline) {
  /** Fails the call, if a caller awaits an answer. */
  public void fail(TactusException why) {
    if (caller != null) {
      caller.fail(why);
    }
  }

  /** This message, ready for the mailbox of {@code callee}. */
  public RequestMessage addressedTo(ServiceCell callee) {
    return new ServiceMessage<>(callee, method, payload, key, caller, deadline);
  }
}
