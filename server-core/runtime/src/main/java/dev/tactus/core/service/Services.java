package dev.tactus.core.service;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private static final Duration QUIET_POLL = Duration.ofMillis(50);

  private record ExitWork(ServiceCell cell, CompletableFuture<Void> done) {}

  final Workers workers;
  final Scheduler clock;
  final RemoteServices remote;
  final RepeatCheck repeats;
  final int mailboxLimit;
  final boolean debug;
  final Throttle dropWarnings;
  private final int limit;
  private final int node;
  private final Duration callTimeout;
  private final AtomicLong lastHandle;
  private final Map<Long, ServiceCell> byHandle = new ConcurrentHashMap<>();
  private final Registrations<String, ServiceCell> byName = new Registrations<>();
  private final Set<ExitWork> exitWork = ConcurrentHashMap.newKeySet();
  private final Topics topics;

  public Services(
      Workers workers, Scheduler clock, Conf conf, RemoteServices remote, RepeatCheck repeats) {
    this(workers, clock, conf, remote, repeats, LIMIT);
  }

  Services(
      Workers workers,
      Scheduler clock,
      Conf conf,
      RemoteServices remote,
      RepeatCheck repeats,
      int limit) {
    this.repeats = repeats;
    this.node = conf.server().id();
    this.remote = remote;
    this.lastHandle = new AtomicLong(remote.firstHandle());
    this.topics = new Topics(remote);
    this.limit = limit;
    this.workers = workers;
    this.clock = clock;
    this.mailboxLimit = conf.limits().mailbox();
    this.callTimeout = conf.limits().requestTimeout();
    this.debug = conf.debug();
    this.dropWarnings = new Throttle(clock, Duration.ofSeconds(1));
  }

  /** Starts one of the node's own services. {@code factory} runs on its first turn. */
  public ServiceCell launch(
      PluginScope plugin, String type, Function<ServiceCell, Service> factory) {
    return launch(plugin, type, ServiceGroup.CORE, factory);
  }

  public ServiceCell launch(
      PluginScope plugin, String type, ServiceGroup group, Function<ServiceCell, Service> factory) {
    ServiceCell cell = newCell(plugin, type, group);
    cell.launch(factory);
    return cell;
  }

  /** Starts a service that is built on this thread, so that the caller has it at once. */
  public <S extends Service> S launch(
      PluginScope plugin, String type, Function<ServiceCell, S> build, Consumer<S> firstTurn) {
    ServiceCell cell = newCell(plugin, type, ServiceGroup.CORE);
    S service = build.apply(cell);
    cell.launch(same -> service);
    cell.post(() -> firstTurn.accept(service));
    return service;
  }

  private ServiceCell newCell(PluginScope plugin, String type, ServiceGroup group) {
    if (byHandle.size() >= limit) {
      throw new TactusException(503, "overloaded", "The node has " + limit + " services.");
    }
    ServiceCell cell = new ServiceCell(this, plugin, type, lastHandle.incrementAndGet(), group);
    byHandle.put(cell.handle(), cell);
    if (group.members != null) {
      group.members.add(cell);
    }
    return cell;
  }

  /** Gives {@code cell} a name, for as long as it lives. Call on its turn. */
  public void register(String name, ServiceCell cell) {
    // A boot service's own name can only be left over from its predecessor.
    if (cell.group().scope() != ServiceGroup.Scope.PER_NODE
        && !name.equals(cell.name())
        && remote.holderOf(name, 0) != 0) {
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

  /** Stops all services and counts handles from 1 again. Only for use before any plugin starts. */
  public CompletableFuture<Void> reset() {
    return stop(cell -> true).thenRun(() -> lastHandle.set(0));
  }

  /** The handle of the service that was launched last. */
  public long lastHandle() {
    return lastHandle.get();
  }

  public List<ServiceCell> of(PluginScope plugin) {
    return all().stream().filter(cell -> cell.plugin().equals(plugin)).toList();
  }

  /** Queues a message for a service on this node, and returns whether the service accepted it. */
  public boolean deliver(long handle, Envelope message) {
    ServiceCell to = find(handle);
    if (to == null) {
      message.fail(Failures.gone());
    }
    return to != null && to.offer(message.addressedTo(to));
  }

  public Collection<ServiceCell> all() {
    return Collections.unmodifiableCollection(byHandle.values());
  }

  public Topics topics() {
    return topics;
  }

  /** Completes when all these services are quiet at the same time, or after {@code limit}. */
  public CompletionStage<Void> whenQuiet(List<ServiceCell> cells, Duration limit) {
    CompletableFuture<Void> quiet = new CompletableFuture<>();
    pollUntilQuiet(cells, quiet);
    return Stages.doneOrAfter(quiet, clock, limit).thenRun(() -> quiet.complete(null));
  }

  private void pollUntilQuiet(List<ServiceCell> cells, CompletableFuture<Void> quiet) {
    List<CompletableFuture<Boolean>> answers = cells.stream().map(ServiceCell::askIfQuiet).toList();
    Stages.all(answers)
        .thenRun(
            () -> {
              if (answers.stream().allMatch(CompletableFuture::join)) {
                quiet.complete(null);
              } else if (!quiet.isDone()) {
                clock.after(QUIET_POLL, () -> pollUntilQuiet(cells, quiet));
              }
            });
  }

  /** This node's id. */
  public int node() {
    return node;
  }

  public Workers workers() {
    return workers;
  }

  public Scheduler clock() {
    return clock;
  }

  public Duration callTimeout() {
    return callTimeout;
  }

  /** Makes a stop wait for work that a service began while exiting, such as a last save. */
  public void awaitAtStop(ServiceCell cell, CompletionStage<?> work) {
    ExitWork pending = new ExitWork(cell, new CompletableFuture<>());
    exitWork.add(pending);
    work.whenComplete(
        (value, failure) -> {
          exitWork.remove(pending);
          pending.done().complete(null);
        });
  }

  /** Stops these services, newest first. Completes when their last saves have ended too. */
  public CompletableFuture<Void> stop(Predicate<ServiceCell> which) {
    return stop(all(), which);
  }

  public CompletableFuture<Void> stop(ServiceGroup group) {
    return stop(requireNonNullElse(group.members, all()), cell -> cell.group().equals(group));
  }

  private CompletableFuture<Void> stop(
      Collection<ServiceCell> among, Predicate<ServiceCell> which) {
    List<CompletableFuture<Void>> ends =
        among.stream()
            .filter(which)
            .sorted(Comparator.comparingLong(ServiceCell::handle).reversed())
            .map(ServiceCell::stop)
            .toList();
    // A stopping service may have launched another, so this repeats until none are left.
    return ends.isEmpty()
        ? Stages.all(
            exitWork.stream().filter(work -> which.test(work.cell())).map(ExitWork::done).toList())
        : Stages.all(ends).thenCompose(done -> stop(among, which));
  }

  void forget(ServiceCell cell) {
    byHandle.remove(cell.handle());
    Optional.ofNullable(cell.group().members).ifPresent(members -> members.remove(cell));
  }
}
