package dev.tactus.core.store;

import static java.util.concurrent.CompletableFuture.failedStage;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.store.FencedStore;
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
  private final @Nullable StoreBackend backend;
  private final StoreFence fence;
  private final RequestLog requests;
  private final AdmissionTickets tickets;

  /** Opens the backend with the highest priority. */
  public Stores(List<StoreBackend> offered, Executor blocking, Scheduler clock) throws IOException {
    this.backend = choose(offered).orElse(null);
    this.fence = new StoreFence(backend, clock);
    this.requests = new RequestLog(this, clock);
    this.tickets = new AdmissionTickets(this, clock);
    if (backend != null) {
      backend.open(blocking, clock::now);
    }
  }

  /** Throws if the conf has a cluster but the backend can't fence writes. */
  public static void check(Conf conf, List<StoreBackend> offered) {
    StoreBackend chosen = choose(offered).orElse(null);
    if (conf.cluster() != null && chosen != null && !(chosen instanceof FencedStore)) {
      throw new ConfException(
          "cluster needs a store that can refuse the writes of a lost node, and "
              + chosen.getClass().getName()
              + " is no FencedStore; it can only serve a node that runs alone");
    }
  }

  public RequestLog requests() {
    return requests;
  }

  public AdmissionTickets tickets() {
    return tickets;
  }

  public StoreFence fence() {
    return fence;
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
    if (open == null) {
      return failedStage(new TactusException(503, "no_store", "No plugin brings a store."));
    }
    return operation.isWrite()
        ? fence.write(() -> operation.work().apply(open))
        : operation.work().apply(open);
  }

  /** As {@link #run(Operation)}, unless another node may have replaced the service. */
  public <R> CompletionStage<R> run(ServiceCell cell, Operation<R> operation) {
    return cell.group().isRevoked() ? failedStage(Failures.nodeLost()) : run(operation);
  }

  /** Takes one service's operations to the backend, now or later. Called on any thread. */
  public interface Sender {
    /** {@code isKeyed} says that the operation is part of a keyed message's work. */
    <R> CompletionStage<R> send(Operation<R> operation, boolean isKeyed);
  }

  /** A service's view of one of the core's own namespaces, which no plugin can open. */
  public TypedStore of(ServiceCell cell, String namespace) {
    return of(cell).in("tactus:" + namespace);
  }

  /** A service's view of its plugin's namespace. */
  public TypedStore of(ServiceCell cell) {
    return of(
        cell,
        new Sender() {
          @Override
          public <R> CompletionStage<R> send(Operation<R> operation, boolean isKeyed) {
            return run(cell, operation);
          }
        });
  }

  public TypedStore of(ServiceCell cell, Sender sender) {
    return new TypedStore(
        new ServiceChannel(cell, sender), cell.plugin().values(), cell.plugin().id());
  }

  @Override
  public void close() {
    backend().ifPresent(StoreBackend::close);
  }
}
