package dev.tactus.core.plugin;

import dev.tactus.api.service.ServiceType;
import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Liveness;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.PeriodicTask;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs each plugin's {@code atBoot} services on one game node of a cluster: whichever has the
 * plugin's name in the directory. They stay together, so each can still count on those before it.
 */
public final class Singletons {
  private static final Duration ROUTINE = Duration.ofSeconds(5);

  private final Mesh mesh;
  private final Liveness liveness;
  private final ClusterDirectory directory;
  private final Plugins plugins;
  private final Host host;
  private final PeriodicTask chore;
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();
  private final Set<Generation> running =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  public Singletons(ClusterParts parts, Plugins plugins, Host host) {
    this.mesh = parts.mesh();
    this.liveness = parts.liveness();
    this.directory = parts.journal().directory();
    this.plugins = plugins;
    this.host = host;
    this.chore =
        new PeriodicTask("see to the services that run once", mesh.clock, parts.disk(), this::tend);
    liveness.watch(chore::runSoon);
  }

  /** Whether this node is to start them with the plugin. It blocks. */
  public boolean startHere(Generation plugin) {
    try {
      return hasAny(plugin) && claim(plugin).equals(liveness.self) && running.add(plugin);
    } catch (IOException away) {
      if (plugin.phase() == PluginScope.Phase.STAGED) {
        throw new UncheckedIOException(away);
      }
      return false; // The chore will see to them.
    }
  }

  private static boolean hasAny(Generation plugin) {
    return plugin.serviceTypes().values().stream()
        .anyMatch(type -> type.start() == ServiceType.Start.ONCE);
  }

  /** Returns who then has the plugin's name. */
  private String claim(Generation plugin) throws IOException {
    claimed.add(plugin.id());
    String name = "boot:" + plugin.id();
    String holder = directory.get(name);
    boolean isFree = holder.isEmpty() || liveness.isDead(holder);
    return isFree && !mesh.isDraining(mesh.self)
        ? directory.swap(name, holder, liveness.self)
        : holder;
  }

  public void start() {
    chore.start();
  }

  private Duration tend() throws IOException {
    releaseGone();
    Duration pause = ROUTINE;
    for (Generation plugin : plugins.all().stream().filter(Singletons::hasAny).toList()) {
      String holder = claim(plugin);
      if (holder.equals(liveness.self) && running.add(plugin)) {
        start(plugin);
      } else if (!holder.equals(liveness.self) && !holder.isEmpty()) {
        if (running.remove(plugin)) {
          Plugins.LOG.warn(
              "Node {} has taken over the services of {}", Liveness.idOf(holder), plugin.id());
          host.stopSingletons(plugin);
        }
        pause = liveness.isLinked(holder) ? pause : Liveness.RECHECK;
      }
    }
    return pause;
  }

  /** Leaves to other nodes a plugin that this one no longer has, or could not start. */
  private void releaseGone() throws IOException {
    for (String id : List.copyOf(claimed)) {
      if (!plugins.isSwapping
          && plugins.all().stream().noneMatch(plugin -> plugin.id().equals(id) && hasAny(plugin))) {
        directory.swap("boot:" + id, liveness.self, "");
        claimed.remove(id);
      }
    }
  }

  private void start(Generation plugin) throws IOException {
    try {
      plugin.hasTakenOver = true;
      host.startServices(plugin, Set.of(ServiceType.Start.ONCE));
      Plugins.LOG.info("The services of {} now run on this node", plugin.id());
    } catch (RuntimeException failure) {
      Failures.log(
          Plugins.LOG, "The services of " + plugin.id() + " can't start on this node", failure);
      host.stopSingletons(plugin);
      running.remove(plugin);
      directory.swap("boot:" + plugin.id(), liveness.self, "");
    }
  }

  public void stop() {
    chore.stop();
  }
}
