package dev.tactus.core.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.Command;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's plugins, each after those that it depends on. A plugin that fails is logged and left
 * out, with its dependants; only a mistake in the conf stops them all.
 */
public final class Plugins implements AutoCloseable {
  static final Logger LOG = LoggerFactory.getLogger("plugins");

  final Installation installation;
  private final BuildFolder builds;
  private final Commons commons = new Commons(this);
  private final Map<String, PluginSource> sources = new LinkedHashMap<>();
  private final Map<String, Generation> loaded = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Set<String> tried = new HashSet<>();
  private final Set<String> loading = new LinkedHashSet<>();
  private final Set<String> disabled = new TreeSet<>();
  private final List<String> faults = new ArrayList<>();

  public Plugins(Installation installation) {
    this.installation = installation;
    this.builds = new BuildFolder(installation);
  }

  /** Finds the jars in the conf's folders. Of two with one id, the first found is kept. */
  public void scan() {
    Conf conf = installation.conf();

    for (Path folder : new LinkedHashSet<>(conf.pluginsDir())) {
      try (Stream<Path> files = Files.list(folder)) {
        files
            .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.jar"))
            .sorted()
            .forEach(file -> attempt(file.toString(), () -> add(new PluginJar(file, builds))));
      } catch (IOException unreadable) {
        LOG.warn("plugins_dir names {}, which is not a folder that can be read", folder);
      }
    }
  }

  public void add(PluginSource source) {
    String id = source.descriptor().getPluginId();
    PluginSource first = sources.putIfAbsent(id, source);
    if (first != null) {
      throw new PluginFault("it repeats the id " + id + " of " + first.origin());
    }
  }

  /** Loads what was found, and checks the conf against it. Nothing starts. */
  public void load() {
    for (Map.Entry<String, JsonNode> section : installation.conf().plugins().properties()) {
      String id = section.getKey();

      if (!sources.containsKey(id)) {
        LOG.warn("The conf has a section plugins.{}, but there is no such plugin", id);
      }
    }
    sources.forEach(
        (id, source) -> {
          if (!PluginSettings.isEnabled(
              id, installation.conf(), installation.home(), source.isOnByDefault())) {
            disabled.add(id);
          }
        });
    sources.keySet().forEach(this::load);
  }

  private void load(String id) {
    PluginSource source = sources.get(id);
    if (source != null && !disabled.contains(id) && tried.add(id)) {
      loading.add(id);
      attempt(source.origin(), () -> loaded.put(id, declare(source)));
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
      Generation generation = new Generation(source, code, installation, commons, dependencies, "");
      taken = generation;
      generation.enter(generation::declare).loadKinds(new Assets(builds));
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

  /** Starts each plugin and its boot services. */
  public void start(Host host, Predicate<Generation> runsSingletons) {
    for (Generation generation : all()) {
      Step start =
          () -> {
            dependenciesOf(generation.descriptor());
            generation.start();
            host.start(generation, runsSingletons);
          };
      if (!attempt(generation.origin(), start)) {
        host.stop(generation, Host.START_LIMIT);
        loaded.remove(generation.id());
        generation.close();
      }
    }
  }

  private boolean attempt(String origin, Step step) {
    try {
      step.run();
      return true;
    } catch (Throwable thrown) {
      Throwable failure = Failures.unwrap(thrown);
      if (failure instanceof ConfException mistake) {
        throw mistake;
      }
      String what = "Plugin " + origin + " is left out";
      faults.add(what + ": " + failure.getMessage());
      if (failure instanceof LinkageError
          || failure instanceof ClassNotFoundException
          || failure instanceof IOException) {
        LOG.error("{}: {}", what, failure.toString()); // The jar is at fault, not a line of code.
      } else {
        Failures.log(LOG, what, failure);
      }
      return false;
    }
  }

  public List<Generation> all() {
    return List.copyOf(loaded.values());
  }

  public <T> List<T> extensions(Class<T> point) {
    return all().stream().flatMap(generation -> generation.extensions(point).stream()).toList();
  }

  /** The hash of each plugin's jar, by its id. */
  public Map<String, String> builds() {
    return all().stream()
        .collect(
            Collectors.toMap(
                Generation::id, plugin -> plugin.source().hash(), (first, same) -> first));
  }

  public Commons commons() {
    return commons;
  }

  public Set<String> disabled() {
    return Collections.unmodifiableSet(disabled);
  }

  /** Which were left out, and why. */
  public List<String> faults() {
    return List.copyOf(faults);
  }

  /** Dependants come before what they depend on. */
  public List<Generation> inStopOrder() {
    List<Generation> order = new ArrayList<>(loaded.values());
    Collections.reverse(order);
    return order;
  }

  @Override
  public void close() {
    inStopOrder().forEach(Generation::close);
    loaded.clear();
  }

  private interface Step {
    void run() throws Exception;
  }
}
