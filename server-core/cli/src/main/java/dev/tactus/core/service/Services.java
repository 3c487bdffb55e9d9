package dev.tactus.core.service;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import dev.tactus.core.value.Payload;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All of a node's services, by handle and by name. Safe on any thread. */
public final class Services {
  private static final int LIMIT = 2_000_000;

  private record PartingWork(PluginScope owner, CompletableFuture<Void> done) {}

  final Workers workers;
  final Scheduler clock;
  final int mailboxLimit;
  final boolean debug;
  final Throttle dropWarnings;
  private final int limit;
  private final Duration callTimeout;
  private final AtomicLong lastHandle = new AtomicLong();
  private final Map<Long, ServiceCell> byHandle = new ConcurrentHashMap<>();
  private final Registrations<String, ServiceCell> byName = new Registrations<>();
  private final Set<PartingWork> partingWork = ConcurrentHashMap.newKeySet();
  private final Topics topics = new Topics(this::remote);
  private volatile RemoteServices remote = RemoteServices.NOWHERE;

  public Services(Workers workers, Scheduler clock, Conf conf) {
    this(workers, clock, conf, LIMIT);
  }

  Services(Workers workers, Scheduler clock, Conf conf, int limit) {
    this.limit = limit;
    this.workers = workers;
    this.clock = clock;
    this.mailboxLimit = conf.limits().mailbox();
    this.callTimeout = conf.limits().requestTimeout();
    this.debug = conf.debug();
    this.dropWarnings = new Throttle(clock, Duration.ofSeconds(1));
  }

  /** Joins a cluster, before any service starts. Handles then count on from {@code firstHandle}. */
  public void join(RemoteServices others, long firstHandle) {
    remote = others;
    lastHandle.set(firstHandle);
  }

  public RemoteServices remote() {
    return remote;
  }

  /** Starts one of the node's own services. {@code factory} runs on its first turn. */
  public ServiceCell launch(
      PluginScope owner, String type, Function<ServiceCell, Service> factory) {
    return launch(owner, type, ServiceGroup.CORE, factory);
  }

  public ServiceCell launch(
      PluginScope owner, String type, ServiceGroup group, Function<ServiceCell, Service> factory) {
    ServiceCell cell = newCell(owner, type, group);
    cell.launch(factory);
    return cell;
  }

  /** Starts a service that is built on this thread, so that the caller has it at once. */
  public <S extends Service> S launch(
      PluginScope owner, String type, Function<ServiceCell, S> build, Consumer<S> firstTurn) {
    ServiceCell cell = newCell(owner, type, ServiceGroup.CORE);
    S service = build.apply(cell);
    cell.launch(same -> service);
    cell.post(() -> firstTurn.accept(service));
    return service;
  }

  private ServiceCell newCell(PluginScope owner, String type, ServiceGroup group) {
    if (byHandle.size() >= limit) {
      throw new TactusException(503, "overloaded", "The node has " + limit + " services.");
    }
    ServiceCell cell = new ServiceCell(this, owner, type, lastHandle.incrementAndGet(), group);
    byHandle.put(cell.handle(), cell);
    return cell;
  }

  /** Gives {@code cell} a name, for as long as it lives. Call on its turn. */
  public void register(String name, ServiceCell cell) {
    if (!cell.group().isPerNode() && remote.holderOf(name, 0) != 0) {
      throw new IllegalStateException(
          "the name '" + name + "' is taken by a service on another node");
    }
    ServiceCell holder = byName.add(name, cell, cell);
    if (holder == null) {
      cell.advertise(Capability.NAME, name);
    } else if (!holder.equals(cell)) {
      throw cell.conflict("the name '" + name + "'", holder);
    }
  }

  public @Nullable ServiceCell find(long handle) {
    return byHandle.get(handle);
  }

  public @Nullable ServiceCell find(String name, PluginScope asker) {
    return byName.get(name, asker.phase());
  }

  /** The handle of the service that was launched last. */
  public long lastHandle() {
    return lastHandle.get();
  }

  public List<ServiceCell> of(PluginScope owner) {
    return all().stream().filter(cell -> cell.plugin().equals(owner)).toList();
  }

  /** Queues a message for a service of this node, and returns whether that has taken it. */
  public boolean deliver(
      long handle,
      String method,
      Payload payload,
      @Nullable String key,
      @Nullable Replies caller,
      long deadline) {
    ServiceCell to = find(handle);
    if (to == null && caller != null) {
      caller.fail(Failures.gone());
    }
    return to != null && to.offer(new ServiceMessage<>(to, method, payload, key, caller, deadline));
  }

  public Collection<ServiceCell> all() {
    return Collections.unmodifiableCollection(byHandle.values());
  }

  public Topics topics() {
    return topics;
  }

  public Scheduler clock() {
    return clock;
  }

  public Duration callTimeout() {
    return callTimeout;
  }

  /** Has {@link #stopAll} wait for what a service began on its way out, such as a last save. */
  void awaitAtStop(PluginScope owner, CompletionStage<?> work) {
    PartingWork parting = new PartingWork(owner, new CompletableFuture<>());
    partingWork.add(parting);
    work.whenComplete(
        (value, failure) -> {
          partingWork.remove(parting);
          parting.done().complete(null);
        });
  }

  /** Stops every service of {@code owner}, newest first, and completes when all have ended. */
  public CompletableFuture<Void> stopAll(PluginScope owner) {
    return stopAll(owner, any -> true);
  }

  public CompletableFuture<Void> stopAll(PluginScope owner, Predicate<ServiceCell> which) {
    CompletableFuture<?>[] ends =
        all().stream()
            .filter(cell -> cell.plugin().equals(owner) && which.test(cell))
            .sorted(Comparator.comparingLong(ServiceCell::handle).reversed())
            .map(ServiceCell::stop)
            .toArray(CompletableFuture<?>[]::new);
    // A service may launch another on its way out.
    return ends.length == 0
        ? partingWorkOf(owner)
        : CompletableFuture.allOf(ends).thenCompose(done -> stopAll(owner, which));
  }

  private CompletableFuture<Void> partingWorkOf(PluginScope owner) {
    return CompletableFuture.allOf(
        partingWork.stream()
            .filter(work -> work.owner().equals(owner))
            .map(PartingWork::done)
            .toArray(CompletableFuture<?>[]::new));
  }

  void forget(ServiceCell cell) {
    byHandle.remove(cell.handle());
  }
}
