package dev.tactus.core.plugin;

import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.spi.Command;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;

/**
 * One pass of loading and starting plugins, each after those that it depends on. One that fails is
 * left out, with its dependants.
 */
final class LoadPass {
  /** The generations that were kept, and then those that this pass has loaded. */
  final Map<String, Generation> loaded;

  /** Why each plugin that failed did, by its id. */
  final Map<String, Throwable> failures = new LinkedHashMap<>();

  private final Plugins plugins;
  private final Installation installation;
  private final SharedPlatform shared;
  private final Map<String, PluginSource> sources;
  private final Set<String> disabled;
  private final PluginScope.Phase phase;
  private final Set<String> loading = new HashSet<>();

  LoadPass(Plugins plugins, Map<String, Generation> kept, PluginScope.Phase phase) {
    this.plugins = plugins;
    this.installation = plugins.installation;
    this.shared = plugins.shared();
    this.sources = plugins.sources;
    this.disabled = plugins.disabled;
    this.loaded = new LinkedHashMap<>(kept);
    this.phase = phase;
  }

  void load(String id) {
    PluginSource source = sources.get(id);
    if (source != null
        && !disabled.contains(id)
        && !loaded.containsKey(id)
        && !failures.containsKey(id)
        && loading.add(id)) {
      attempt(id, () -> loaded.put(id, declare(source)));
      loading.remove(id);
    }
  }

  private Generation declare(PluginSource source) throws Exception {
    Requirements.checkApi(source.descriptor());
    source.descriptor().getDependencies().forEach(wanted -> load(wanted.getPluginId()));
    List<Generation> dependencies = dependenciesOf(source.descriptor());
    PluginSource.Code code =
        source.open(dependencies.stream().map(Generation::classLoader).toList());
    AutoCloseable taken = code.files();
    try {
      String id = source.descriptor().getPluginId();
      Rollbacks.Rollback rollback = plugins.folders.rollbackOf(id);
      Generation generation =
          new Generation(
              source,
              code,
              installation,
              shared,
              dependencies,
              rollback.settings(),
              new PluginFiles(plugins.buildFolder(), rollback.files(), plugins.watchedBy(id)));
      generation.section =
          rollback.section().orElseGet(() -> Rollbacks.sectionOf(id, installation));
      generation.phase = phase;
      taken = () -> shared.unload(generation);
      generation.declare(plugins.declarations);
      requireOwnNames(generation, "recorder", Recorder.class, Recorder::name);
      requireOwnNames(generation, "codec", Codec.class, Codec::name);
      requireOwnNames(generation, "framing", Framing.class, Framing::name);
      requireOwnNames(generation, "command", Command.class, Command::name);
      return generation;
    } catch (Throwable failure) {
      taken.close();
      throw failure;
    }
  }

  private List<Generation> dependenciesOf(PluginDescriptor plugin) {
    List<Generation> found = new ArrayList<>();
    for (PluginDependency wanted : plugin.getDependencies()) {
      Generation dependency = loaded.get(wanted.getPluginId());
      if (dependency != null) {
        Requirements.checkVersion(wanted, dependency.descriptor());
        found.add(dependency);
      } else if (!wanted.isOptional()) {
        throw new PluginFault(
            "it needs the plugin "
                + wanted.getPluginId()
                + ", which "
                + whyAbsent(wanted.getPluginId()));
      }
    }
    return found;
  }

  private String whyAbsent(String id) {
    if (loading.contains(id)) {
      return "needs it in turn: a cycle";
    }
    if (disabled.contains(id)) {
      return "is disabled";
    }
    return sources.containsKey(id) ? "failed" : "is missing";
  }

  private <T> void requireOwnNames(
      Generation newcomer, String what, Class<T> point, Function<T, String> naming) {
    for (T extension : newcomer.extensions(point)) {
      String name = naming.apply(extension);
      for (Generation other : loaded.values()) {
        if (other.extensions(point).stream().map(naming).anyMatch(name::equals)) {
          throw new PluginFault("its " + what + " '" + name + "' is taken by " + other.id());
        }
      }
    }
  }

  /** Starts a generation and runs {@code check}. Unloads the generation if either fails. */
  boolean start(Generation generation, PluginRunner runner, StagedWrites writes, Step check) {
    boolean hasStarted =
        attempt(
            generation.id(),
            () -> {
              dependenciesOf(generation.descriptor());
              generation.start();
              runner.start(generation, writes);
              check.run();
            });
    if (!hasStarted) {
      discard(generation, runner);
    }
    return hasStarted;
  }

  void discard(Generation generation, PluginRunner runner) {
    runner.stop(generation, ServiceLauncher.START_LIMIT);
    loaded.remove(generation.id());
    shared.unload(generation);
  }

  boolean attempt(String id, Step step) {
    try {
      step.run();
      return true;
    } catch (Throwable thrown) {
      failures.put(id, Failures.unwrap(thrown));
      return false;
    }
  }

  /** Logs the stack only for a bug in the code, and not for a broken jar. */
  static void log(String what, Throwable failure) {
    if (failure instanceof LinkageError
        || failure instanceof ClassNotFoundException
        || failure instanceof IOException) {
      Plugins.LOG.error("{}: {}", what, failure.toString());
    } else {
      Failures.log(Plugins.LOG, what, failure);
    }
  }

  interface Step {
    void run() throws Exception;
  }
}
