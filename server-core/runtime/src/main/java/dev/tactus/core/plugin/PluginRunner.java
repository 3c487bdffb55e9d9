package dev.tactus.core.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.service.Event;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Lease;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.AuthenticatorService;
import dev.tactus.core.session.Pages;
import dev.tactus.core.store.Accounts;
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

/** Starts and stops plugins, with their services, pages and filters. Its methods block. */
public final class PluginRunner {
  private final Conf conf;
  private final Services services;
  private final ServiceLauncher launcher;
  private final Stores stores;
  private final Pages pages;
  private final Function<Generation, CompletionStage<Optional<Lease>>> bootLeases;
  private final List<PluginListener> listeners;

  /** {@code bootLeases} gives a lease if this node is to run a plugin's {@code atBoot} services. */
  public PluginRunner(
      Conf conf,
      Services services,
      ServiceLauncher launcher,
      Stores stores,
      Pages pages,
      Function<Generation, CompletionStage<Optional<Lease>>> bootLeases,
      List<PluginListener> listeners) {
    this.conf = conf;
    this.services = services;
    this.launcher = launcher;
    this.stores = stores;
    this.pages = pages;
    this.bootLeases = bootLeases;
    this.listeners = listeners;
  }

  void start(Generation plugin) throws IOException, URISyntaxException {
    plugin.pages = WebFolder.read(plugin.files());
    for (Path folder : plugin.pageFolders()) {
      WebFolder.read(folder, plugin.pages);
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
  }

  private Set<ServiceType.Start> perNodeTypes() {
    return conf.does(Conf.Role.GAME)
        ? EnumSet.of(ServiceType.Start.ON_EVERY_NODE, ServiceType.Start.ON_EACH_GAME_NODE)
        : EnumSet.of(ServiceType.Start.ON_EVERY_NODE);
  }

  /** Sees a staged generation to the point where it could serve, or throws. */
  void finishStaging(Generation plugin) throws IOException {
    plugin.shared().awaitHolds(services.workers());
    await(launcher.awaitLaunches(cell -> cell.plugin().equals(plugin)));
    String failure = plugin.launchFailure;
    if (failure != null) {
      throw new PluginFault(failure);
    }
    plugin.lastOfBoot = services.lastHandle();
    for (PluginListener listener : listeners) {
      listener.beforeServing(plugin);
    }
  }

  /** Each stage here has a limit of its own. */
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

  /** Stops all of a plugin's services, and names those that outstay the limit. */
  public void stop(PluginScope plugin, Duration limit) {
    if (!services.workers().await(services.stop(cell -> cell.plugin().equals(plugin)), limit)) {
      services.of(plugin).forEach(cell -> Plugins.LOG.warn("{} didn't stop in time", cell.label()));
    }
  }

  /**
   * Ends the services that other nodes may have replaced, and lets them save nothing. Those of a
   * plugin that can't start twice in one process stay, unless they run once. It doesn't block.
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
    return Stages.doneOrAfter(
        services.stop(cell -> cell.group().isRevoked()),
        services.clock(),
        ServiceLauncher.START_LIMIT);
  }

  /** Starts again the services of each node that were revoked. It doesn't block. */
  public CompletableFuture<?> restartServices(List<Generation> serving) {
    return Stages.inTurn(
        serving,
        plugin ->
            plugin.needsRestart() || plugin.phase() != PluginScope.Phase.SERVING
                ? completedFuture(null)
                : launcher
                    .startBootServices(plugin, perNodeTypes(), Lease.UNLIMITED, true)
                    .thenRun(plugin.shared()::dropHolds));
  }
}
