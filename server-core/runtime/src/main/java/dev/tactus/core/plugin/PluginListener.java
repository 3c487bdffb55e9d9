package dev.tactus.core.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.io.IOException;
import java.util.concurrent.CompletionStage;

/** Follows the life of plugins' generations, on the thread that starts or reloads them. */
public interface PluginListener {
  /** Its boot services start once the stage has completed. A failure leaves the plugin out. */
  default CompletionStage<?> onStarting(Generation plugin) {
    return completedFuture(null);
  }

  /** A reload is about to make it serve. This may block, and may throw to cancel the reload. */
  default void beforeServing(Generation plugin) throws IOException {}

  /** A reload has made this generation serve. */
  default void onServing(Generation plugin) {}

  /** A reload has replaced or removed it. */
  default void onReplaced(Generation plugin) {}

  /** How many things other than its services still run on its code, and so keep it loaded. */
  default int usersOf(Generation plugin) {
    return 0;
  }
}
