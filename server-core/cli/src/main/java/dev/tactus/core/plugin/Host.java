package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.io.Fetcher;
import dev.tactus.core.match.Kind;
import dev.tactus.core.net.Sockets;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.room.RoomHost;
import dev.tactus.core.room.RoomRestorer;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Workers;
import dev.tactus.core.session.AuthenticatorService;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.session.Sessions;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.Stores;
import dev.tactus.core.tick.TickLoop;
import dev.tactus.core.value.Payload;
import dev.tactus.spi.admin.AdminCommand;
import dev.tactus.spi.auth.Authenticator;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a running node that plugins' services reach, and the way those services start. */
public record Host(
    Conf conf,
    Mesh mesh,
    Gateway gateway,
    Services services,
    Workers workers,
    TickLoop ticks,
    RouteTable routes,
    HttpRoutes httpRoutes,
    Sessions sessions,
    Stores stores,
    RoomHost rooms,
    Executor blocking,
    Fetcher fetcher,
    Sockets sockets) {
  static final Duration START_LIMIT = Duration.ofSeconds(30);

  /** Starts the boot services one by one, so that each can count on those before it. */
  void start(Generation plugin, Predicate<Generation> runsSingletons)
      throws IOException, URISyntaxException {
    plugin.pages = WebFolder.read(plugin.files());
    for (Path folder : plugin.pageFolders()) {
      WebFolder.read(folder, plugin.pages);
    }
    boolean isGame = conf.does(Conf.Role.GAME);
    for (Kind kind : isGame ? plugin.kinds() : List.<Kind>of()) {
      startAtBoot(
          plugin,
          "lobby:" + kind.name(),
          cell -> rooms.lobby(kind, cell, new CellContext(this, plugin, cell)));
    }
    for (Authenticator authenticator :
        conf.does(Conf.Role.LOGIN)
            ? plugin.extensions(Authenticator.class)
            : List.<Authenticator>of()) {
      startAtBoot(
          plugin,
          "login:" + authenticator.method(),
          cell ->
              new AuthenticatorService(
                  authenticator,
                  new CellContext(this, plugin, cell),
                  plugin.values(),
                  new Accounts(stores.of(cell))));
    }
    for (AdminCommand command : plugin.extensions(AdminCommand.class)) {
      startAtBoot(
          plugin,
          "admin:" + command.name(),
          cell -> new CommandService(command, new CellContext(this, plugin, cell)));
    }
    Set<ServiceType.Start> here = EnumSet.of(ServiceType.Start.ON_EVERY_NODE);
    if (isGame) {
      here.add(ServiceType.Start.ON_EACH_GAME_NODE);
    }
    if (isGame && runsSingletons.test(plugin)) {
      here.add(ServiceType.Start.ONCE);
    }
    startServices(plugin, here);
  }

  void servePages(Generation plugin) {
    httpRoutes.pages().add(plugin.id(), plugin.pages);
    plugin.pages = Map.of();
  }

  void startServices(Generation plugin, Set<ServiceType.Start> which) {
    for (ServiceType type : plugin.serviceTypes().values()) {
      if (which.contains(type.start())) {
        ServiceGroup group =
            new ServiceGroup(
                plugin.id() + "/" + type.name(), type.start() != ServiceType.Start.ONCE);
        startAtBoot(
            plugin,
            type.name(),
            group,
            cell -> type.create(new CellContext(this, plugin, cell), null));
      }
    }
  }

  void stopSingletons(Generation plugin) {
    workers.await(services.stopAll(plugin, cell -> !cell.group().isPerNode()), START_LIMIT);
  }

  /** What brings matches back, on the builds that {@code kinds} finds. */
  public RoomRestorer revival(Kinds kinds) {
    return new RoomRestorer(
        rooms, kinds, cell -> new CellContext(this, (Generation) cell.plugin(), cell));
  }

  /** Starts a service under its name, and waits for its constructor. */
  public void startAtBoot(PluginScope owner, String type, Function<ServiceCell, Service> factory) {
    startAtBoot(owner, type, ServiceGroup.CORE, factory);
  }

  private void startAtBoot(
      PluginScope owner, String type, ServiceGroup group, Function<ServiceCell, Service> factory) {
    CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
    services.launch(
        owner,
        type,
        group,
        cell -> {
          try {
            services.register(cell.name(), cell);
            Service service = requireNonNull(factory.apply(cell));
            cell.post(() -> outcome.complete(null));
            cell.onExit(() -> outcome.complete(null));
            return service;
          } catch (Throwable failure) {
            cell.onExit(() -> outcome.complete(failure));
            throw failure;
          }
        });
    if (!workers.await(outcome, START_LIMIT)) {
      throw new PluginFault(
          "its service " + type + " didn't start in " + START_LIMIT.toSeconds() + " s");
    }
    Throwable failure = outcome.join();
    if (failure instanceof ConfException mistake) {
      throw mistake;
    }
    if (failure != null) {
      throw new PluginFault("its service " + type + " failed: " + failure.getMessage());
    }
  }

  /** Launches from the plugin's own generation. */
  ServiceCell launch(
      Generation plugin, ServiceGroup group, String typeName, @Nullable Object argument) {
    Payload payload = plugin.values().pack(argument);
    return services.launch(
        plugin,
        typeName,
        group,
        cell -> {
          ServiceType type = plugin.serviceTypes().get(typeName);
          if (type == null) {
            throw new PluginFault(
                "no such service type"
                    + Spelling.hint("", typeName, plugin.serviceTypes().keySet()));
          }
          Object typed = plugin.values().dataType(type.argumentType()).read(payload);
          try {
            return type.create(new CellContext(this, plugin, cell), typed);
          } catch (RuntimeException | LinkageError failure) {
            plugin.launchFailure = "its service " + typeName + " failed: " + failure.getMessage();
            throw failure;
          }
        });
  }

  /** Stops all of a plugin's services, and names those that outstay the limit. */
  public void stop(PluginScope plugin, Duration limit) {
    if (!workers.await(services.stopAll(plugin), limit)) {
      services.all().stream()
          .filter(cell -> cell.plugin().equals(plugin))
          .forEach(cell -> Plugins.LOG.warn("{} didn't stop in time", cell.label()));
    }
  }
}
