package dev.tactus.core.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.service.StopReason;
import dev.tactus.core.value.Values;
import java.util.concurrent.CompletionStage;

/** The plugin generation that a service belongs to. Compared by identity. */
public interface PluginScope {
  /** A generation is staged, then serves, and is replaced when the next one takes over. */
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

  /** Completes when the generation begins to serve. Never completes if it is discarded first. */
  default CompletionStage<?> whenServing() {
    return completedFuture(this);
  }

  /**
   * Keeps its code loaded until the result is run, for work that is no service, room or playback.
   */
  default Runnable hold() {
    return () -> {};
  }

  default boolean isHeld() {
    return false;
  }

  /** Why the node stops this generation's services, when it does so now. */
  default StopReason stopReason() {
    return StopReason.EXIT;
  }

  /** Whether this service still gets topics and events. After a reload, its successor may. */
  default boolean listens(ServiceCell cell) {
    return true;
  }
}
