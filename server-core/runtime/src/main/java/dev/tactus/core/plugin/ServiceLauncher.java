package dev.tactus.core.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.service.Event;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.service.Lease;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Starts the services that the node launches by itself. Safe on any thread, and never blocks. */
public record ServiceLauncher(Services services, ServiceContexts contexts) {
  static final Duration START_LIMIT = Duration.ofSeconds(30);

  private static final int DEEPEST_LAUNCH = 10;

  /**
   * Starts these types of boot service one by one, so that each can rely on the earlier ones.
   *
   * @param lease the lease of the services that run once in the cluster
   * @param isLate whether the plugin is already serving, in which case they receive {@code Ready}
   *     now
   */
  public CompletableFuture<?> startBootServices(
      Generation plugin, Set<ServiceType.Start> which, Lease lease, boolean isLate) {
    List<ServiceGroup> groups = new ArrayList<>();
    return Stages.inTurn(
            plugin.serviceTypes().values().stream()
                .filter(type -> which.contains(type.start()))
                .toList(),
            type -> {
              String name = plugin.id() + "/" + type.name();
              ServiceGroup group =
                  type.start() == ServiceType.Start.ONCE
                      ? new ServiceGroup(name, ServiceGroup.Scope.ONCE, lease, isLate)
                      : new ServiceGroup(
                          name, ServiceGroup.Scope.PER_NODE, Lease.UNLIMITED, isLate);
              groups.add(group);
              return start(
                  plugin, type.name(), group, (cell, context) -> type.create(context, null));
            })
        .thenCompose(
            started ->
                isLate ? raiseReady(cell -> groups.contains(cell.group())) : completedFuture(null));
  }

  private CompletableFuture<Void> raiseReady(Predicate<ServiceCell> which) {
    return awaitLaunches(which).thenRun(() -> services.topics().raise(new Event.Ready(), which));
  }

  /** Starts one of the node's own services, in which a plugin's code runs. */
  public CompletableFuture<?> start(
      Generation plugin, String type, BiFunction<ServiceCell, ServiceContext, Service> factory) {
    return start(plugin, type, ServiceGroup.CORE, factory);
  }

  /** The stage completes when the constructor has returned. */
  private CompletableFuture<?> start(
      Generation plugin,
      String type,
      ServiceGroup group,
      BiFunction<ServiceCell, ServiceContext, Service> factory) {

    AtomicReference<@Nullable RuntimeException> fault = new AtomicReference<>();
    ServiceCell launched =
        services.launch(
            plugin,
            type,
            group,
            cell -> {
              try {
                services.register(cell.name(), cell);
                return contexts.construct(cell, context -> factory.apply(cell, context));
              } catch (Throwable failure) {
                fault.set(
                    failure instanceof ConfException mistake
                        ? mistake
                        : new PluginFault(
                            "its service " + type + " failed: " + failure.getMessage()));
                throw failure;
              }
            });
    return withinLimit(launched.askIfQuiet(), "its service " + type)
        .thenCompose(
            ended -> fault.get() == null ? completedFuture(null) : failedFuture(fault.get()));
  }

  /** Starts the service of one key, as the first of {@code group}. */
  public ServiceCell startKeyed(
      Generation plugin, ServiceType type, String key, ServiceGroup group) {
    return services.launch(
        plugin,
        type.name(),
        group,
        cell -> contexts.construct(cell, context -> type.create(context, key)));
  }

  /** Completes when these services have started, and so have those that they launch in turn. */
  CompletableFuture<?> awaitLaunches(Predicate<ServiceCell> which) {
    return awaitLaunches(which, new HashSet<>(), DEEPEST_LAUNCH);
  }

  private CompletableFuture<?> awaitLaunches(
      Predicate<ServiceCell> which, Set<ServiceCell> seen, int depth) {
    List<ServiceCell> fresh = services.all().stream().filter(which).filter(seen::add).toList();
    if (fresh.isEmpty() || depth == 0) {
      return completedFuture(null);
    }
    return withinLimit(
            Stages.all(fresh.stream().map(ServiceCell::askIfQuiet).toList()),
            "a service that it launched")
        .thenCompose(started -> awaitLaunches(which, seen, depth - 1));
  }

  private CompletableFuture<?> withinLimit(CompletableFuture<?> start, String what) {
    return Stages.doneOrAfter(start, services.clock(), START_LIMIT)
        .thenRun(
            () -> {
              if (!start.isDone()) {
                throw new PluginFault(what + " didn't start in " + START_LIMIT.toSeconds() + " s");
              }
            });
  }
}
