package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.tactus.core.service.IdempotencyScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.spi.store.Change;
import dev.tactus.spi.store.Commit;
import dev.tactus.spi.store.Entry;
import dev.tactus.spi.store.GroupId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A service's way to the store. The writes of a keyed message go through its {@link KeyedRun}. */
final class ServiceChannel implements StoreChannel {
  private static final CompletionStage<Void> NOW = completedFuture(null);

  private final ServiceCell cell;
  private final Stores.Sender sender;

  /** Completes when the last operation has been given to the backend. */
  private CompletableFuture<?> lastStart = completedFuture(null);

  ServiceChannel(ServiceCell cell, Stores.Sender sender) {
    this.sender = sender;
    this.cell = cell;
  }

  private @Nullable KeyedRun keyedRun() {
    cell.requireOwnTurn();
    return cell.key.scope() instanceof KeyedRun run ? run : null;
  }

  @Override
  public <R> CompletionStage<R> run(Operation<R> operation) {
    KeyedRun run = keyedRun();
    return cell.adopt(
        run == null || !operation.isWrite()
            ? start(NOW, operation)
            : run.write(recorded -> start(recorded, operation), result -> true));
  }

  @Override
  public CompletionStage<Optional<Entry>> get(GroupId group, String key) {
    KeyedRun run = keyedRun();
    if (run == null) {
      return StoreChannel.super.get(group, key);
    }
    Entry before = run.history.readBefore(group, key).orElse(null);
    if (before != null) {
      return cell.adopt(completedStage(Optional.of(before).filter(entry -> entry.revision() != 0)));
    }
    return StoreChannel.super
        .get(group, key)
        .thenApply(
            found -> {
              run.history.onRead(group, found.orElse(new Entry(key, "", 0)));
              return found;
            });
  }

  @Override
  public CompletionStage<Commit> write(GroupId group, List<Change> changes, @Nullable String once) {
    KeyedRun run = keyedRun();
    if (run == null || once == null) {
      return StoreChannel.super.write(group, changes, once);
    }
    return cell.adopt(
        run.history.write(
            new WriteHistory.Attempt(group, changes, once), write -> start(run, write)));
  }

  private CompletionStage<Commit> start(KeyedRun run, WriteHistory.Attempt write) {
    Operation<Commit> operation = Operation.write(write.group(), write.changes(), write.receipt());
    // With no changes, it only asks for a receipt.
    return write.changes().isEmpty()
        ? start(NOW, operation)
        : run.write(recorded -> start(recorded, operation), Commit::applied);
  }

  /** Starts an operation once {@code after} has completed, and in the order of the calls. */
  private <R> CompletionStage<R> start(CompletionStage<Void> after, Operation<R> operation) {
    boolean isKeyed = cell.key.scope() != null;
    if (after.equals(NOW) && lastStart.isDone()) {
      return sender.send(operation, isKeyed);
    }
    CompletableFuture<CompletionStage<R>> started =
        lastStart
            .handle((earlier, failure) -> after)
            .thenCompose(same -> same)
            .thenApply(ready -> sender.send(operation, isKeyed));
    lastStart = started;
    CompletionStage<R> result = started.thenCompose(same -> same);
    // The fence can't wait for a write that it hasn't seen yet, so the service's stop does.
    cell.services().awaitAtStop(cell, result);
    return result;
  }

  @Override
  public @Nullable String keyFor(String what) {
    cell.requireOwnTurn();
    return cell.key.derive(what);
  }

  @Override
  public void giveBack(String what, String key) {
    cell.key.giveBack(what, key);
  }

  @Override
  public <T> Supplier<T> bind(Supplier<T> work) {
    IdempotencyScope origin = cell.key.scope();
    return () -> cell.key.within(origin, work);
  }

  @Override
  public <T> CompletionStage<T> rejoin(CompletionStage<T> stage) {
    if (cell.isExiting()) {
      throw new IllegalStateException(
          cell.name()
              + " is stopping, and an update or an erase needs more turns than it has;"
              + " use put, increment or write");
    }
    return cell.adopt(stage);
  }
}
