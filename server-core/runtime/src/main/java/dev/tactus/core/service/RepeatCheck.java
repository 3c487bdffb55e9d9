package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Decides whether a keyed message's handler runs. Safe on any thread. */
public interface RepeatCheck {
  /** Runs every message, for a node that has no store to remember them in. */
  RepeatCheck NONE = (message, key) -> completedFuture(Optional.of(new IdempotencyScope(key)));

  /**
   * Gives the scope in which the handler is to run, or nothing if the check itself sees to the
   * answer. The stage never fails. The sender's later messages wait for it.
   */
  CompletableFuture<Optional<IdempotencyScope>> check(RequestMessage message, MessageKey key);
}
