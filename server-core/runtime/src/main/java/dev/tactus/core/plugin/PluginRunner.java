package dev.tactus.core.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.service.Event;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.service.StopReason;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Lease;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.AuthenticatorService;
import dev.tactus.core.session.LoginGates;
import dev.tactus.core.session.Pages;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.Durations;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.auth.Authenticator;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops plugins, with their services, pages and filters. Its methods block.
 *
 * @param bootLeases gives a lease if this node is to run a plugin's {@code atBoot} services
 */
public record PluginRunner(
    Conf conf,
    Services services,
    ServiceLauncher launcher,
    Stores stores,
    Pages pages,
    LoginGates gates,
    Function<Generation, CompletionStage<Optional<Lease>>> bootLeases,
    List<PluginListener> listeners) {
  private static final Duration SWAP_POLL = Duration.ofMillis(50);

  void start(Generation plugin, StagedWrites writes) throws IOException, URISyntaxException {
    plugin.writes = writes;
    plugin.onClose(() -> dropFailedGates(plugin));
    plugin.pages = WebFolder.read(plugin.files());
    for (Path folder : plugin.pageFolders()) {
      plugin.deployed().readPages(folder, plugin.pages);
    }
    listeners.forEach(listener -> await(listener.onStarting(plugin)));
    for (Authenticator method :
        conf.does(Conf.Role.LOGIN)
            ? plugin.extensions(Authenticator.class)
            : List.<Authenticator>of()) {
      await(
          launcher.start(
              plugin,
              "login:" + method.method(),
              (cell, context) ->
                  new AuthenticatorService(
                      method, context, plugin.values(), new Accounts(stores.of(cell)))));
    }
    for (AdminCommand command : plugin.extensions(AdminCommand.class)) {
      await(
          launcher.start(
              plugin,
              "admin:" + command.name(),
              (cell, context) -> new CommandService(command, context)));
    }
    Optional<Lease> lease = await(bootLeases.apply(plugin));
    Set<ServiceType.Start> here = perNodeTypes();
    lease.ifPresent(held -> here.add(ServiceType.Start.ONCE));
    await(launcher.startBootServices(plugin, here, lease.orElse(Lease.UNLIMITED), false));
    if (!plugin.shared().holdsOf(plugin).isEmpty()) {
      writes.answerEarly();
    }
  }

  /**
   * At the boot, a generation takes over once the steps that it holds the boot for have succeeded.
   * This doesn't wait for them, since they may need a later plugin or a room.
   */
  void commitAtBoot(Generation plugin, StagedWrites writes) {
    plugin
        .platform()
        .holdBoot(
            Stages.all(plugin.shared().holdsOf(plugin)).thenCompose(started -> writes.commit()));
  }

  void commit(StagedWrites writes) {
    await(writes.commit());
  }

  private Set<ServiceType.Start> perNodeTypes() {
    return conf.does(Conf.Role.GAME)
        ? EnumSet.of(ServiceType.Start.ON_EVERY_NODE, ServiceType.Start.ON_EACH_GAME_NODE)
        : EnumSet.of(ServiceType.Start.ON_EVERY_NODE);
  }

  /** Waits until a staged generation is ready to serve in place of {@code old}, or throws. */
  void finishStaging(Generation plugin, @Nullable Generation old) throws IOException {
    plugin.shared().awaitHolds(services.workers());
    awaitLaunches(plugin);
    String failure = plugin.launchFailure;
    if (failure != null) {
      throw new PluginFault(failure);
    }
    plugin.gatesAtStart = gates.countOf(plugin);
    if (gates.hasFailed(plugin) || (old != null && plugin.hasLostGates(old.gatesAtStart))) {
      throw new PluginFault("it lacks a login gate, and " + plugin.partFailure);
    }
    plugin.lastOfBoot = services.lastHandle();
    for (PluginListener listener : listeners) {
      listener.beforeServing(plugin);
    }
  }

  void awaitLaunches(Generation plugin) {
    await(launcher.awaitLaunches(cell -> cell.plugin().equals(plugin)));
  }

  private void dropFailedGates(Generation plugin) {
    gates.dropFailed(cell -> cell.plugin().equals(plugin));
  }

  /** Waits without a deadline, because each stage passed here has its own. */
  private <T> T await(CompletionStage<T> stage) {
    CompletableFuture<T> outcome = stage.toCompletableFuture();
    if (!services.workers().await(outcome, Durations.FOREVER)) {
      throw new CancellationException();
    }
    try {
      return outcome.join();
    } catch (CompletionException failure) {
      throw Failures.unwrap(failure) instanceof RuntimeException cause ? cause : failure;
    }
  }

  void servePages(Generation plugin) {
    pages.add(plugin.id(), plugin.pages);
    plugin.pages = Map.of();
  }

  /** A reload has put {@code fresh} in the place of {@code old}. */
  void onSwitched(List<Generation> old, List<Generation> fresh) {
    old.stream()
        .map(Generation::id)
        .filter(id -> fresh.stream().map(Generation::id).noneMatch(id::equals))
        .forEach(id -> pages.add(id, Map.of()));
    fresh.forEach(this::servePages);
    for (Generation plugin : fresh) {
      listeners.forEach(listener -> listener.onServing(plugin));
      services.topics().raise(new Event.Ready(), cell -> cell.plugin().equals(plugin));
    }
    old.forEach(plugin -> listeners.forEach(listener -> listener.onReplaced(plugin)));
    // The new generations are announced first, so that nothing that both have seems to be gone.
    announce(fresh)
        .thenRun(
            () -> {
              announce(old);
              old.forEach(this::dropFailedGates);
              fresh.forEach(plugin -> plugin.serving.complete(null));
            });
  }

  private CompletableFuture<Void> announce(List<Generation> changed) {
    return Stages.all(
        changed.stream()
            .flatMap(plugin -> services.of(plugin).stream())
            .map(ServiceCell::onPhaseChanged)
            .toList());
  }

  int usersOf(Generation plugin) {
    return listeners.stream().mapToInt(listener -> listener.usersOf(plugin)).sum();
  }

  /**
   * Stops all of a plugin's services for good, and logs those that don't stop within the limit. A
   * generation that hasn't taken over writes nothing.
   */
  public void stop(PluginScope plugin, Duration limit) {
    if (plugin instanceof Generation generation) {
      StagedWrites writes = generation.writes;
      generation.stopReason =
          writes != null && writes.discard() ? StopReason.DISCARDED : StopReason.SHUTDOWN;
    }
    if (!services.workers().await(services.stop(cell -> cell.plugin().equals(plugin)), limit)) {
      services.of(plugin).forEach(cell -> Plugins.LOG.warn("{} didn't stop in time", cell.label()));
    }
  }

  /**
   * Ends the services that other nodes may have replaced, without letting them save. A plugin that
   * can't start twice in one process keeps its per-node services. It doesn't block.
   */
  public CompletableFuture<?> revokeServices() {
    for (ServiceCell cell : services.all()) {
      ServiceGroup group = cell.group();
      if (!group.equals(ServiceGroup.CORE)
          && (group.scope() != ServiceGroup.Scope.PER_NODE
              || !((Generation) cell.plugin()).needsRestart())) {
        group.revoke();
      }
    }
    gates.dropFailed(cell -> cell.group().scope() != ServiceGroup.Scope.PER_NODE);
    return Stages.doneOrAfter(
        services.stop(cell -> cell.group().isRevoked()),
        services.clock(),
        ServiceLauncher.START_LIMIT);
  }

  /** Restarts the per-node services that were revoked. It doesn't block. */
  public CompletableFuture<?> restartServices(Plugins plugins) {
    if (plugins.isSwapping()) {
      return Stages.after(services.clock(), SWAP_POLL)
          .thenCompose(later -> restartServices(plugins));
    }
    // A reload since the revocation has started its generation's services already.
    return Stages.inTurn(
        plugins.all(),
        plugin ->
            plugin.needsRestart()
                    || plugin.phase() != PluginScope.Phase.SERVING
                    || hasPerNodeServices(plugin)
                ? completedFuture(null)
                : launcher
                    .startBootServices(plugin, perNodeTypes(), Lease.UNLIMITED, true)
                    .thenRun(plugin.shared()::dropHolds));
  }

  private boolean hasPerNodeServices(Generation plugin) {
    return services.of(plugin).stream()
        .map(ServiceCell::group)
        .filter(group -> !group.equals(ServiceGroup.CORE) && !group.isRevoked())
        .anyMatch(group -> group.scope() == ServiceGroup.Scope.PER_NODE);
  }
}
