package dev.tactus.core.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.SerialExecutor;
import dev.tactus.core.service.Services;
import dev.tactus.core.store.Operation;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Throttle;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.GroupId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Finds out whether the parts of a node work, by using them. Safe on any thread. */
public final class Health {
  /** Anyone who reaches the console may ask, so the store is written to no more often than this. */
  private static final Duration WRITE_INTERVAL = Duration.ofSeconds(1);

  private static final List<Change> PROBE =
      List.of(
          new Change(
              Change.Kind.PUT,
              "probe",
              "true",
              Change.ANY_REVISION,
              Duration.ofMinutes(1).toMillis()));

  private final Services services;
  private final RoomRegistry rooms;
  private final Ownership ownership;
  private final Stores stores;
  private final int self;
  private final Throttle writes;
  private CompletableFuture<Void> lastWrite = completedFuture(null);

  public Health(
      Services services, RoomRegistry rooms, Ownership ownership, Stores stores, int self) {
    this.services = services;
    this.rooms = rooms;
    this.ownership = ownership;
    this.stores = stores;
    this.self = self;
    this.writes = new Throttle(services.clock(), WRITE_INTERVAL);
  }

  CompletionStage<Void> check(NodeControl.Part part) {
    return switch (part) {
      case WORKERS -> checkWorkers();
      case JOURNAL -> checkJournal();
      case STORE -> checkStore();
    };
  }

  private CompletionStage<Void> checkWorkers() {
    return services
        .workers()
        .trouble()
        .map(Health::failure)
        .orElseGet(
            () ->
                CompletableFuture.runAsync(
                    () -> {}, new SerialExecutor(services.workers(), "health check")));
  }

  /** A journal that nodes share also has the owner table, so a read of that tries it. */
  private CompletionStage<Void> checkJournal() {
    long waiting = rooms.all().stream().filter(LiveRoom::awaitsJournal).count();
    if (waiting > 0) {
      return failure("rooms that can't be recorded: " + waiting);
    }
    return ownership
        .table
        .leaseHolder(self)
        .thenCompose(
            holder ->
                ownership.lease.isHeld()
                    ? completedFuture(null)
                    : failure("this node has no lease"));
  }

  /** Reads go on while a disk is full, so only a write tells. */
  private synchronized CompletionStage<Void> checkStore() {
    if (stores.backend().isPresent() && lastWrite.isDone() && writes.tryPass()) {
      GroupId group = new GroupId("tactus:health", GroupId.Scope.NAMED, "node " + self);
      lastWrite =
          stores
              .run(
                  new Operation<>(
                      group,
                      List.of(),
                      true,
                      Commit.class,
                      backend -> backend.write(group, PROBE, null)))
              .thenRun(() -> {})
              .toCompletableFuture();
    }
    return lastWrite;
  }

  private static CompletionStage<Void> failure(String cause) {
    return failedFuture(new TactusException(503, "unavailable", cause));
  }
}
