package dev.tactus.core.routing;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;

/** The routes that are in use, by key. An idle one is forgotten. */
final class RouteCache<K, R extends KeyRoute> implements Mesh.Watcher {
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(15);

  private final Scheduler clock;
  private final Function<K, R> factory;
  private final Map<K, R> routes = new ConcurrentHashMap<>();
  private final AtomicBoolean isSweepDue = new AtomicBoolean();

  RouteCache(Mesh mesh, Function<K, R> factory) {
    this.clock = mesh.clock;
    this.factory = factory;
    mesh.watch(this);
  }

  /**
   * Runs {@code use} on the key's route, and again on a new one if it says that that was closed.
   */
  void use(K key, Predicate<R> use) {
    for (R route = routes.computeIfAbsent(key, factory);
        !use.test(route);
        route = routes.computeIfAbsent(key, factory)) {
      routes.remove(key, route);
    }
    sweepLater();
  }

  Optional<R> find(K key) {
    return Optional.ofNullable(routes.get(key));
  }

  private void sweepLater() {
    if (!isSweepDue.get() && !routes.isEmpty() && isSweepDue.compareAndSet(false, true)) {
      clock.after(
          SWEEP_INTERVAL,
          () -> {
            routes.values().removeIf(KeyRoute::closeIfIdle);
            isSweepDue.set(false);
            sweepLater();
          });
    }
  }

  @Override
  public void onDown(NodeInfo node) {
    routes.values().forEach(route -> route.onDown(node.id()));
  }
}
