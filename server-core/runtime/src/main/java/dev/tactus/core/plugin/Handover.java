package dev.tactus.core.plugin;

import dev.tactus.api.service.StopReason;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.Payload;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One service's offer to carry its state over a reload. */
record Handover<S>(ServiceCell cell, Class<S> type, Supplier<S> save, Consumer<S> restore) {
  /**
   * Ends the service, and returns its last state, or empty if it had already ended or couldn't
   * save. Safe on any thread.
   */
  CompletionStage<Optional<Payload>> saveAndExit() {
    CompletableFuture<Optional<Payload>> state = new CompletableFuture<>();
    cell.onExit(() -> state.complete(Optional.empty()));
    cell.post(
        () -> {
          cell.exit(StopReason.RELOAD);
          state.complete(Optional.of(cell.plugin().values().copy(save.get())));
        });
    return state;
  }

  /** Restores the state, and then releases the service's held messages. Safe on any thread. */
  void take(Optional<Payload> state) {
    cell.release(
        () ->
            state.ifPresentOrElse(
                payload -> restore.accept(cell.plugin().values().dataType(type).read(payload)),
                () ->
                    Plugins.LOG.error(
                        "{} starts afresh, since its predecessor has given no state",
                        cell.label())));
  }
}
