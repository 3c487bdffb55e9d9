package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.service.ServiceType;
import dev.tactus.core.config.Conf;
import dev.tactus.core.link.Capabilities;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.ServiceLauncher;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.Lease;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.store.StoreFence;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each plugin's {@code atBoot} services on the game node that owns the plugin's key. They stay
 * together, so each can count on those before it.
 */
public final class BootServices implements PluginListener {
  private static final Logger LOG = LoggerFactory.getLogger("plugins");
  private static final RpcMethod<String, Boolean> RELEASED =
      RpcMethod.of("boot key released", String.class);
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);

  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Ownership ownership;
  private final StoreFence store;
  private final Plugins plugins;
  private final Services services;
  private final ServiceLauncher launcher;
  private final KeyedQueue<String> queue = new KeyedQueue<>();

  /** By the plugin's id. A claim passes from one generation to the next. */
  private final Map<String, Ownership.Claim> claims = new ConcurrentSkipListMap<>();

  private final Map<Generation, Ownership.Claim> startedUnder = new ConcurrentHashMap<>();
  private volatile boolean isRunning;

  public BootServices(
      Mesh mesh,
      Capabilities capabilities,
      Ownership ownership,
      StoreFence store,
      Plugins plugins,
      Services services,
      ServiceLauncher launcher) {
    this.mesh = mesh;
    this.capabilities = capabilities;
    this.ownership = ownership;
    this.store = store;
    this.plugins = plugins;
    this.services = services;
    this.launcher = launcher;
    mesh.on(RELEASED, (from, plugin) -> check());
  }

  private boolean hasAny(Generation plugin) {
    return mesh.nodes.has(mesh.self, Conf.Role.GAME)
        && !plugin.serviceTypes(ServiceType.Start.ONCE).isEmpty();
  }

  @Override
  public CompletionStage<?> onStarting(Generation plugin) {
    if (hasAny(plugin)) {
      // A handle of its own keeps this advert apart from that of the generation before.
      long handle = services.lastHandle();
      capabilities.advertise(Capability.BOOT_SERVICES, plugin.id(), handle, true);
      plugin.onClose(
          () -> {
            capabilities.advertise(Capability.BOOT_SERVICES, plugin.id(), handle, false);
            startedUnder.remove(plugin);
          });
    }
    return completedFuture(null);
  }

  /** The lease under which a starting plugin runs these services, if this node is to run them. */
  public CompletionStage<Optional<Lease>> leaseFor(Generation plugin) {
    if (!hasAny(plugin)) {
      return completedFuture(Optional.empty());
    }
    return queue.add(
        plugin.id(),
        () ->
            claim(plugin.id())
                .thenApply(
                    claim -> {
                      claim.ifPresent(own -> startedUnder.put(plugin, own));
                      return claim.map(Lease.class::cast);
                    }));
  }

  /** Empty also if the table can't be reached, in which case a later check tries again. */
  private CompletionStage<Optional<Ownership.Claim>> claim(String plugin) {
    Ownership.Claim held = claims.get(plugin);
    if (held != null && held.state() != Ownership.State.GONE) {
      return completedFuture(Optional.of(held));
    }
    Optional.ofNullable(claims.remove(plugin)).ifPresent(Ownership.Claim::end);
    if (mesh.nodes.isDraining(mesh.self)) {
      return completedFuture(Optional.empty());
    }
    return ownership
        .table
        .owner(Keys.BOOT + plugin)
        .thenCompose(
            owner -> {
              if (owner.isEmpty() || ownership.isOwn(owner.get())) {
                return acquire(plugin, owner.orElse(null));
              }
              if (mesh.nodes.isBarred(owner.get().node())) {
                return store
                    .bar(owner.get().node())
                    .thenCompose(barred -> acquire(plugin, owner.get()));
              }
              ownership.checkUpOn(owner.get());
              return completedFuture(Optional.empty());
            })
        .exceptionally(away -> Optional.empty());
  }

  private CompletionStage<Optional<Ownership.Claim>> acquire(String plugin, @Nullable Owner from) {
    Ownership.Claim claim = ownership.begin(Keys.BOOT + plugin).orElseThrow();
    return claim
        .acquire(from)
        // This node must know that the last owner is barred, or that one's names would seem taken.
        .thenCompose(isOwn -> ownership.lease.refresh().thenApply(renewed -> isOwn))
        .thenApply(
            isOwn -> {
              if (!isOwn || !claim.moveTo(Ownership.State.LIVE)) {
                claim.end();
                return Optional.empty();
              }
              claims.put(plugin, claim);
              return Optional.of(claim);
            });
  }

  /** From now on this node takes over the services that no other runs. */
  public void start() {
    isRunning = true;
    check();
    mesh.clock.repeat(CHECK_INTERVAL, this::check);
  }

  public void stop() {
    isRunning = false;
  }

  /**
   * Asks one node that has the plugin to start its services, so that they needn't wait for a check.
   */
  void onReleased(String plugin) {
    List<Integer> nodes =
        mesh.nodes.available(capabilities.nodesWith(Capability.BOOT_SERVICES, plugin));
    if (!nodes.isEmpty()) {
      mesh.tell(Nodes.pick(nodes, plugin.hashCode()), RELEASED, plugin);
    }
  }

  @Override
  public void onReplaced(Generation plugin) {
    mesh.clock.after(Duration.ofSeconds(1), this::check);
  }

  void check() {
    Set<String> ids = new TreeSet<>(claims.keySet());
    plugins.all().stream().filter(this::hasAny).forEach(plugin -> ids.add(plugin.id()));
    ids.stream().filter(id -> !queue.has(id)).forEach(id -> queue.add(id, () -> check(id)));
  }

  private CompletionStage<Void> check(String id) {
    if (!isRunning || plugins.isSwapping()) {
      return completedFuture(null);
    }
    Generation plugin =
        plugins.all().stream()
            .filter(one -> one.id().equals(id) && hasAny(one))
            .findAny()
            .orElse(null);
    if (plugin == null) {
      Ownership.Claim unneeded = claims.get(id);
      boolean isInUse =
          services.all().stream()
              .anyMatch(cell -> unneeded != null && cell.group().isUnder(unneeded));
      return unneeded == null || isInUse
          ? completedFuture(null)
          : release(id, unneeded).thenRun(() -> onReleased(id));
    }
    return claim(id)
        .thenCompose(
            claim ->
                claim.isPresent()
                        && isRunning
                        && !claim.get().equals(startedUnder.put(plugin, claim.get()))
                    ? startLate(plugin, claim.get())
                    : completedFuture(null));
  }

  private CompletionStage<Void> startLate(Generation plugin, Ownership.Claim claim) {
    return launcher
        .startBootServices(plugin, Set.of(ServiceType.Start.ONCE), claim, true)
        .thenRun(() -> LOG.info("The services of {} now run on this node", plugin.id()))
        .exceptionallyCompose(
            failure -> {
              Failures.log(
                  LOG,
                  "The services of " + plugin.id() + " can't start on this node",
                  Failures.unwrap(failure));
              // They have never served, and one that is stuck must not write once another node has
              // the key.
              services.all().stream()
                  .map(ServiceCell::group)
                  .filter(group -> group.isUnder(claim))
                  .forEach(ServiceGroup::revoke);
              services.stop(cell -> cell.group().isUnder(claim));
              return release(plugin.id(), claim);
            });
  }

  private CompletionStage<Void> release(String plugin, Ownership.Claim claim) {
    claim.moveTo(Ownership.State.LEAVING);
    claims.remove(plugin);
    return store.settle().thenCompose(settled -> claim.release());
  }
}
