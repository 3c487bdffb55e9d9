package dev.tactus.core.plugin;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sees replaced generations out. Their boot services finish what they have begun and stop; when the
 * last room has ended, so do the other services, and the generation is unloaded. Nothing here
 * blocks.
 */
final class GenerationDrainer {
  /** For what had found its route just before the switch, here or on another node, to arrive. */
  private static final Duration GRACE = Duration.ofMillis(250);

  private static final Duration GLANCE = Duration.ofMillis(50);
  private static final Duration ROOM_CHECK = Duration.ofSeconds(1);

  private final Plugins plugins;
  private final Host host;
  private final Scheduler clock;
  private final UnloadTracker unloads;

  GenerationDrainer(Plugins plugins, Host host, UnloadTracker unloads) {
    this.plugins = plugins;
    this.host = host;
    this.clock = host.services().clock();
    this.unloads = unloads;
  }

  /** Call just before the switch, so that a successor gets nothing before its state. */
  void begin(Generation old, @Nullable Generation successor) {
    plugins.draining.add(old);
    CompletableFuture<Void> switched = pause(GRACE);
    List<CompletionStage<?>> handovers = new ArrayList<>();
    old.handovers.forEach(
        (key, giver) -> {
          Handover<?> taker = successor == null ? null : successor.handovers.get(key);
          if (taker != null) {
            handovers.add(handOver(giver, taker, switched));
          } else if (successor != null) {
            Plugins.LOG.warn("No service of the new {} takes over the state '{}'", old.id(), key);
          }
        });
    Stages.all(handovers)
        .thenCompose(handed -> switched)
        .thenCompose(arrived -> drain(old, old::isOfBoot))
        .thenCompose(drained -> host.services().stopAll(old, old::isOfBoot))
        .thenRun(() -> awaitLastRoom(old));
  }

  /** The predecessor gets half the time that a request may wait, and the held requests the rest. */
  private CompletionStage<?> handOver(
      Handover<?> giver, Handover<?> taker, CompletionStage<Void> switched) {
    Duration limit = host.services().callTimeout();
    taker.cell().hold();
    CompletableFuture<Optional<Payload>> state = new CompletableFuture<>();
    Scheduler.Alarm stuck = clock.after(limit, () -> state.complete(Optional.empty()));
    Stages.forward(
        switched
            .thenCompose(arrived -> quiet(List.of(giver.cell()), limit.dividedBy(2)))
            .thenCompose(quiet -> giver.giveUp()),
        state);
    return state.thenAccept(taker::take).thenRun(stuck::cancel);
  }

  private void awaitLastRoom(Generation old) {
    if (isNeeded(old)) {
      clock.after(ROOM_CHECK, () -> awaitLastRoom(old));
      return;
    }
    drain(old, cell -> true)
        .thenRun(
            () -> {
              if (isNeeded(old)) {
                awaitLastRoom(old); // A join that was under way has made a room.
              } else {
                host.services().stopAll(old).thenRunAsync(() -> unload(old), host.blocking());
              }
            });
  }

  private boolean isNeeded(Generation old) {
    return host.rooms().countOn(old) > 0
        || plugins.draining.stream()
            .anyMatch(other -> other.borrowed.contains(old) && !old.borrowed.contains(other))
        || plugins.all().stream()
            .anyMatch(other -> other.borrowed.contains(old) && !PluginSwap.isFixed(other))
        || plugins.draining.stream().flatMap(Generation::ancestors).anyMatch(old::equals);
  }

  private void unload(Generation old) {
    if (plugins.draining.remove(old)) {
      plugins.commons().unload(old);
      unloads.bury(old);
    }
  }

  private CompletionStage<Void> drain(Generation old, Predicate<ServiceCell> which) {
    return quiet(
        host.services().of(old).stream().filter(which).toList(), host.services().callTimeout());
  }

  /**
   * Completes when the services are quiet all at once, since they may be working for each other.
   */
  private CompletionStage<Void> quiet(List<ServiceCell> cells, Duration limit) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    Scheduler.Alarm alarm = clock.after(limit, () -> over.complete(null));
    look(cells, over);
    return over.thenRun(alarm::cancel);
  }

  private void look(List<ServiceCell> cells, CompletableFuture<Void> over) {
    List<CompletableFuture<Boolean>> answers =
        cells.stream().map(GenerationDrainer::isQuiet).toList();
    Stages.all(answers)
        .thenRun(
            () -> {
              if (answers.stream().allMatch(CompletableFuture::join)) {
                over.complete(null);
              } else if (!over.isDone()) {
                clock.after(GLANCE, () -> look(cells, over));
              }
            });
  }

  /** Completes on the service's turn, after all that it already has. */
  static CompletableFuture<Boolean> isQuiet(ServiceCell cell) {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    cell.post(
        new Message() {
          @Override
          public void deliver() {
            answer.complete(cell.isQuiet());
          }

          @Override
          public void reject(TactusException gone) {
            answer.complete(true);
          }
        });
    return answer;
  }

  private CompletableFuture<Void> pause(Duration time) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    clock.after(time, () -> over.complete(null));
    return over;
  }
}
