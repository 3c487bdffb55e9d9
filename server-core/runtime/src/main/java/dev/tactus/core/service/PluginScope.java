package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.value.Values;
import java.util.concurrent.CompletionStage;

/** The plugin generation that a service belongs to. Compared by identity. */
public interface PluginScope {
  /**
   * Whether a generation is yet to take over from the one before it, or has been taken over from.
   */
  enum Phase {
    STAGED,
    SERVING,
    REPLACED
  }

  String id();

  Values values();

  ClassLoader classLoader();

  default Phase phase() {
    return Phase.SERVING;
  }

  /** Completes when it is no longer staged, unless it is dropped first. */
  default CompletionStage<?> whenServing() {
    return completedFuture(this);
  }

  /**
   * Whether this service of its hears topics and events, which its successor may now do instead.
   */
  default boolean listens(ServiceCell cell) {
    return true;
  }
}
