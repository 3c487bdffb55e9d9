package dev.tactus.core.plugin;

import dev.tactus.api.RequestFilter;
import dev.tactus.core.service.PluginScope;
import dev.tactus.spi.record.Journal;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/**
 * The plugins that the node must not run without, unless they are turned off: those that are
 * enabled by name, and those that bring a store, a journal, a login gate or a filter. A broken jar
 * can't say what it brings, so {@code <data_dir>/essential} remembers that. Each exception's
 * message is for the operator.
 */
public final class EssentialPlugins {
  /** What the plugin brings, and how many login gates it had when it had started. */
  private static final Pattern LINE = Pattern.compile("[^;]+; gates=\\d{1,9}");

  private final Plugins plugins;
  private final StateFolder lastRun;
  private boolean hasStarted;

  EssentialPlugins(Plugins plugins) {
    this.plugins = plugins;
    this.lastRun = new StateFolder(plugins.installation, "essential", LINE);
  }

  void read() throws IOException {
    lastRun.read();
  }

  /** Call once the plugins have loaded. Throws if what has failed so far must stop the boot. */
  public void requireLoaded() throws IOException {
    requireServing();
    requireGates();
  }

  /** Throws if an essential plugin has been left out, or has no jar. */
  public void requireServing() throws IOException {
    Set<String> ids = new TreeSet<>(lastRun.ids());
    ids.addAll(plugins.switches.ids());
    plugins.installation.conf().plugins().fieldNames().forEachRemaining(ids::add);
    ids.removeAll(plugins.serving.keySet());
    List<String> refusals = new ArrayList<>();
    for (String id : ids) {
      Optional<String> brought =
          lastRun.get(id).map(line -> "it brought " + line.split(";", 2)[0] + " when it last ran");
      whyEssential(id, brought).ifPresent(why -> refusals.add(refusal(id, why)));
    }
    if (!refusals.isEmpty()) {
      throw new IOException(String.join("\ntactus: ", refusals));
    }
  }

  private String refusal(String id, String why) {
    return "the node can't start without the plugin %s, since %s. But %s. To go on without it, %s."
        .formatted(
            id,
            why,
            plugins.sources.containsKey(id)
                ? "it has failed: " + plugins.problems.get(id)
                : "its jar is missing"
                    + plugins
                        .folders
                        .unreadable()
                        .map(paths -> ", and " + paths + " can't be read")
                        .orElse(""),
            plugins.switches.of(id).isPresent()
                ? "delete " + plugins.switches.fileOf(id)
                : "set plugins." + id + ".enabled to false");
  }

  /** Why a running plugin must not stop. Empty if it may. */
  Optional<String> whyEssential(Generation plugin) {
    return whyEssential(plugin.id(), broughtBy(plugin).map(what -> "it brings " + what));
  }

  private Optional<String> whyEssential(String id, Optional<String> brought) {
    if (!plugins.switches.isOn(id, plugins.installation)) {
      return Optional.empty();
    }
    if (plugins.switches.of(id).isPresent()) {
      return Optional.of("admin enable has turned it on");
    }
    return PluginSettings.enabled(id, plugins.installation).isPresent()
        ? Optional.of("the conf enables it")
        : brought;
  }

  private Optional<String> broughtBy(Generation plugin) {
    List<String> parts = new ArrayList<>();
    if (brings(plugin, StoreBackend.class)) {
      parts.add("a store");
    }
    if (brings(plugin, Journal.class)) {
      parts.add("a journal");
    }
    if (plugin.hasHadGate) {
      parts.add("a login gate");
    }
    if (brings(plugin, RequestFilter.class)) {
      parts.add("a filter");
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", parts));
  }

  /** Another plugin's extension counts too, if it is left out without this optional dependency. */
  private boolean brings(Generation plugin, Class<?> point) {
    return !plugin.extensions(point).isEmpty()
        || plugins.extensions(point).stream()
            .anyMatch(other -> PluginJar.pluginsNeededBy(other.getClass()).contains(plugin.id()));
  }

  /** Call when the plugins hold the boot no longer. Throws if a failure has cost a login gate. */
  public void onStarted(PluginRunner runner) throws IOException {
    for (Generation plugin : plugins.all()) {
      if (gatesAtLastStart(plugin) > 0) {
        try {
          runner.awaitLaunches(plugin);
        } catch (PluginFault late) {
          plugin.partFailure = late.getMessage();
        }
      }
      plugin.gatesAtStart = runner.gates().countOf(plugin);
    }
    requireGates();
    remember();
  }

  private void requireGates() throws IOException {
    for (Generation plugin : plugins.all()) {
      if (plugin.hasLostGates(gatesAtLastStart(plugin))) {
        throw new IOException(
            "the plugin %s lacks a login gate that it had when it last ran, and %s. To go on without the gate, delete %s."
                .formatted(plugin.id(), plugin.partFailure, lastRun.fileOf(plugin.id())));
      }
    }
  }

  private int gatesAtLastStart(Generation plugin) {
    return lastRun
        .get(plugin.id())
        .map(line -> Integer.parseInt(line.substring(line.lastIndexOf('=') + 1)))
        .orElse(0);
  }

  /** A service may add its gate long after the start. This doesn't block. */
  public void onGateAdded(PluginScope scope, Executor disk) {
    if (scope instanceof Generation plugin && !plugin.hasHadGate) {
      plugin.hasHadGate = true;
      disk.execute(() -> rememberIfServing(plugin));
    }
  }

  /**
   * A gate on another node counts too, since this node may have to take its service over.
   *
   * @param names of the cluster's gates, each of which begins with its plugin's id and a slash
   */
  public void onGatesSeen(List<String> names, Executor disk) {
    plugins.all().stream()
        .filter(plugin -> names.stream().anyMatch(name -> name.startsWith(plugin.id() + "/")))
        .forEach(plugin -> onGateAdded(plugin, disk));
  }

  private synchronized void rememberIfServing(Generation plugin) {
    if (hasStarted && plugin.equals(plugins.serving.get(plugin.id()))) {
      write(plugin.id(), lineOf(plugin));
    }
  }

  /** Notes what the serving plugins bring, and forgets the others. */
  synchronized void remember() {
    hasStarted = true;
    plugins.all().forEach(this::rememberIfServing);
    lastRun.ids().stream()
        .filter(id -> !plugins.serving.containsKey(id))
        .forEach(id -> write(id, Optional.empty()));
  }

  /** A test's plugin has no jar that could break. */
  private Optional<String> lineOf(Generation plugin) {
    return broughtBy(plugin)
        .filter(what -> !plugins.given.containsKey(plugin.id()))
        .map(what -> what + "; gates=" + plugin.gatesAtStart);
  }

  private void write(String id, Optional<String> line) {
    try {
      lastRun.set(id, line);
    } catch (IOException failure) {
      Plugins.LOG.error("The next start won't know what {} brings: {}", id, failure.getMessage());
    }
  }
}
