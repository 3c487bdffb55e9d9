package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.failedStage;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The node's backend, if a plugin brings one. Safe on any thread. */
public final class Stores implements AutoCloseable {
  private volatile @Nullable StoreBackend backend;

  /** Opens the backend with the highest priority. */
  public void open(List<StoreBackend> offered, Executor blocking, Scheduler clock)
      throws IOException {
    StoreBackend chosen = choose(offered).orElse(null);
    if (chosen != null) {
      chosen.open(blocking, clock::now);
      backend = chosen;
    }
  }

  public static Optional<StoreBackend> choose(List<StoreBackend> offered) {
    return offered.stream().max(Comparator.comparingInt(StoreBackend::priority));
  }

  public Optional<StoreBackend> backend() {
    return Optional.ofNullable(backend);
  }

  /** The stage completes on any thread. */
  public <R> CompletionStage<R> run(Operation<R> operation) {
    StoreBackend open = backend;
    return open == null
        ? failedStage(new TactusException(503, "no_store", "No plugin brings a store."))
        : operation.work().apply(open);
  }

  /** A service's view of its plugin's namespace. */
  public TypedStore of(ServiceCell cell) {
    StoreChannel channel =
        new StoreChannel() {
          @Override
          public <R> CompletionStage<R> run(Operation<R> operation) {
            cell.requireOwnTurn();
            return cell.adopt(Stores.this.run(operation));
          }

          @Override
          public @Nullable String keyFor(String what) {
            cell.requireOwnTurn();
            return cell.deriveKey(what);
          }

          @Override
          public void giveBack(String what, String key) {
            cell.giveBackKey(what, key);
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
        };
    return new TypedStore(channel, cell.plugin().values(), cell.plugin().id());
  }

  @Override
  public void close() {
    StoreBackend open = backend;
    backend = null;
    if (open != null) {
      open.close();
    }
  }
}
