package dev.tactus.core.plugin;

import dev.tactus.api.service.StopReason;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Shuts down replaced generations. Their boot services finish their work and stop. When the last
 * room has ended, the other services stop and the generation is unloaded. Nothing here blocks.
 */
record GenerationDrainer(
    Plugins plugins,
    PluginRunner runner,
    Services services,
    Executor blocking,
    UnloadTracker unloads) {
  /** Time for messages that were routed just before the switch, on any node, to arrive. */
  private static final Duration GRACE = Duration.ofMillis(250);

  private static final Duration USER_CHECK = Duration.ofSeconds(1);

  /** Call just before the switch, so that a successor receives no message before its state. */
  void begin(Generation old, @Nullable Generation successor) {
    plugins.draining.add(old);
    CompletableFuture<Void> switched = Stages.after(services.clock(), GRACE);
    List<CompletionStage<?>> handovers = new ArrayList<>();
    old.handovers.forEach(
        (key, from) -> {
          Handover<?> to = successor == null ? null : successor.handovers.get(key);
          if (to != null) {
            handovers.add(handOver(from, to, switched));
          } else if (successor != null) {
            Plugins.LOG.warn("No service of the new {} takes over the state '{}'", old.id(), key);
          }
        });
    Stages.all(handovers)
        .thenCompose(handed -> switched)
        .thenCompose(arrived -> drain(old, old::isOfBoot))
        .thenCompose(
            drained -> services.stop(cell -> cell.plugin().equals(old) && old.isOfBoot(cell)))
        .thenRun(() -> awaitLastUser(old));
  }

  /** The old service gets half of the request timeout, leaving half for the held requests. */
  private CompletionStage<?> handOver(
      Handover<?> from, Handover<?> to, CompletionStage<Void> switched) {
    Duration limit = services.callTimeout();
    to.cell().hold();
    CompletableFuture<Optional<Payload>> state = new CompletableFuture<>();
    Scheduler.Alarm stuck = services.clock().after(limit, () -> state.complete(Optional.empty()));
    Stages.forward(
        switched
            .thenCompose(arrived -> services.whenQuiet(List.of(from.cell()), limit.dividedBy(2)))
            .thenCompose(quiet -> from.saveAndExit()),
        state);
    return state.thenAccept(to::take).thenRun(stuck::cancel);
  }

  /** Unloads a generation that was loaded only for records, once nothing runs on it. */
  void retire(Generation archived) {
    archived.stopReason = StopReason.REMOVAL;
    plugins.draining.add(archived);
    awaitLastUser(archived);
  }

  private void awaitLastUser(Generation old) {
    if (isNeeded(old)) {
      services.clock().after(USER_CHECK, () -> awaitLastUser(old));
      return;
    }
    drain(old, cell -> true)
        .thenRun(
            () -> {
              if (isNeeded(old)) {
                awaitLastUser(old); // A join that was under way has made a room.
              } else {
                services
                    .stop(cell -> cell.plugin().equals(old))
                    .thenRunAsync(() -> unload(old), blocking);
              }
            });
  }

  private boolean isNeeded(Generation old) {
    return runner.usersOf(old) > 0
        || old.isHeld()
        || plugins.draining.stream()
            .anyMatch(other -> other.borrowed.contains(old) && !old.borrowed.contains(other))
        || plugins.all().stream()
            .anyMatch(other -> other.borrowed.contains(old) && !other.needsRestart())
        || plugins.draining.stream().flatMap(Generation::ancestors).anyMatch(old::equals);
  }

  private void unload(Generation old) {
    if (plugins.draining.remove(old)) {
      plugins.shared().unload(old);
      unloads.track(old);
    }
  }

  private CompletionStage<Void> drain(Generation old, Predicate<ServiceCell> which) {
    return services.whenQuiet(
        services.of(old).stream().filter(which).toList(), services.callTimeout());
  }
}
