package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.RequestFilter;
import dev.tactus.api.service.ServiceType;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.io.DurableFiles;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's plugins, each after those that it depends on. At boot, a plugin that fails is logged
 * and left out. A mistake in the conf stops them all, and so does the loss of an {@linkplain
 * EssentialPlugins essential} one. Reading is safe on any thread.
 */
public final class Plugins implements AutoCloseable {
  static final Logger LOG = LoggerFactory.getLogger("plugins");

  /** The node's controls, which are null until they are created after the plugins load. */
  public interface Controls {
    Controls NONE = new Controls() {};

    default @Nullable NodeControl node() {
      return null;
    }

    default @Nullable PluginControl plugins() {
      return null;
    }

    /** A generation has been unloaded, so threads must let go of what it has left in them. */
    default void onUnloaded() {}
  }

  volatile Installation installation;
  final Declarations declarations;
  final Controls controls;
  final Rollbacks rollbacks;
  final JarFolders folders;
  final Switches switches;
  private final EssentialPlugins essentials;

  /** The plugins that are in no folder, as a test's are. */
  final Map<String, PluginSource> given = new LinkedHashMap<>();

  /** The generations that have been replaced, and still have work. */
  final List<Generation> draining = new CopyOnWriteArrayList<>();

  /**
   * By plugin, the paths whose change triggers a reload, with their stamps at its last start. That
   * start may have failed, so that mending its files makes the node try again.
   */
  final Map<String, Map<Path, Long>> watched = new ConcurrentHashMap<>();

  /** Why each plugin's last start failed. */
  final Map<String, String> problems = new ConcurrentHashMap<>();

  volatile Map<String, PluginSource> sources = Map.of();
  volatile Map<String, Generation> serving = Map.of();
  volatile Set<String> disabled = Set.of();
  volatile boolean isSwapping = true;
  private volatile List<RequestFilter> filters = List.of();

  private final SharedPlatform shared = new SharedPlatform(this);
  private final List<String> faults = new ArrayList<>();

  public Plugins(Installation installation, Declarations declarations, Controls controls) {
    this.controls = controls;
    this.declarations = declarations;
    this.installation = installation;
    this.rollbacks = new Rollbacks(installation);
    this.folders = new JarFolders(installation, rollbacks);
    this.switches = new Switches(this);
    this.essentials = new EssentialPlugins(this);
  }

  /** Reads what earlier runs have left in {@code data_dir}. Call it before {@link #load}. */
  public void recall() throws IOException {
    switches.read();
    essentials.read();
  }

  /** Has the jars of one of the conf's folders run, even if another has a higher version. */
  public void prefer(Path folder) {
    folders.prefer(folder);
  }

  /** Finds the jars in the conf's folders. */
  public void scan() {
    folders.scan(
        folders.list(
            folder ->
                LOG.warn("plugins_dir names {}, which is not a folder that can be read", folder)),
        this::leaveOut);
    folders.readLists();
  }

  public void add(PluginSource source) {
    String id = source.descriptor().getPluginId();
    PluginSource first = given.putIfAbsent(id, source);
    if (first != null) {
      throw new PluginFault("it repeats the id " + id + " of " + first.origin());
    }
  }

  /** Loads what was found, and checks the conf against it. Nothing starts. */
  public void load() {
    sources = sourcesNow();
    installation
        .conf()
        .plugins()
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(id -> !sources.containsKey(id) && switches.isOn(id, installation))
        .forEach(
            id -> LOG.warn("The conf has a section plugins.{}, but there is no such plugin", id));
    disabled = disabledBy(installation);
    LoadPass loading = new LoadPass(this, Map.of(), PluginScope.Phase.SERVING);
    sources.keySet().forEach(loading::load);
    take(loading);
  }

  Map<Path, Long> watchedBy(String id) {
    return watched.computeIfAbsent(id, first -> new ConcurrentHashMap<>());
  }

  Map<String, PluginSource> sourcesNow() {
    Map<String, PluginSource> found = folders.sources(installation);
    found.putAll(given);
    return found;
  }

  Set<String> disabledBy(Installation wanted) {
    return sources.keySet().stream()
        .filter(id -> !switches.isOn(id, wanted))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Starts each plugin and its boot services. */
  public void start(PluginRunner runner) {
    LoadPass loading = new LoadPass(this, serving, PluginScope.Phase.SERVING);
    for (Generation generation : all()) {
      StagedWrites writes = new StagedWrites(runner.stores());
      if (loading.start(
          generation, runner, writes, () -> runner.commitAtBoot(generation, writes))) {
        runner.servePages(generation);
      }
      take(loading);
    }
    isSwapping = false;
  }

  private void take(LoadPass loading) {
    serve(loading.loaded);
    loading.failures.forEach(
        (id, failure) -> {
          if (failure instanceof ConfException mistake) {
            throw mistake;
          }
          // A full disk isn't the plugin's fault, and starting without the plugin could lose its
          // matches.
          if (failure instanceof DurableFiles.Unwritable disk) {
            throw new UncheckedIOException(disk);
          }
          problems.put(id, String.valueOf(failure.getMessage()));
          leaveOut(requireNonNull(sources.get(id)).origin(), failure);
        });
    loading.failures.clear();
  }

  void serve(Map<String, Generation> generations) {
    serving = new LinkedHashMap<>(generations);
    filters = extensions(RequestFilter.class);
  }

  public List<RequestFilter> filters() {
    return filters;
  }

  /**
   * Whether the boot or a reload is under way, so that {@link #all} are not those that will run.
   */
  public boolean isSwapping() {
    return isSwapping;
  }

  public BuildFolder buildFolder() {
    return new BuildFolder(installation);
  }

  private void leaveOut(Path jar, String fault) {
    leaveOut(jar.toString(), new PluginFault(fault));
  }

  private void leaveOut(String origin, Throwable failure) {
    String what = "Plugin " + origin + " is left out";
    faults.add(what + ": " + failure.getMessage());
    LoadPass.log(what, failure);
  }

  /** The generations that serve. */
  public List<Generation> all() {
    return List.copyOf(serving.values());
  }

  public <T> List<T> extensions(Class<T> point) {
    return all().stream().flatMap(generation -> generation.extensions(point).stream()).toList();
  }

  /** Whether a plugin declares this type of keyed service, named as {@code plugin/type}. */
  public boolean hasKeyedService(String name) {
    return all().stream()
        .anyMatch(
            plugin ->
                plugin.serviceTypes(ServiceType.Start.BY_KEY).stream()
                    .anyMatch(type -> name.equals(plugin.id() + "/" + type.name())));
  }

  /** The hash of each plugin's jar, by its id. */
  public Map<String, String> builds() {
    return all().stream()
        .collect(Collectors.toMap(Generation::id, plugin -> plugin.source().hash()));
  }

  public SharedPlatform shared() {
    return shared;
  }

  public EssentialPlugins essentials() {
    return essentials;
  }

  /** What an operator's switch or list says of the plugin. Empty if neither does. */
  public Optional<String> describeSwitch(String id) {
    return switches.describe(id);
  }

  public Installation installation() {
    return installation;
  }

  /** The jars in the conf's folders, and the files and folders that the serving plugins read. */
  public List<Path> setupFiles() {
    List<Path> paths = folders.files();
    for (Generation plugin : all()) {
      paths.addAll(plugin.deployed().watched());
    }
    return paths;
  }

  public Set<String> disabled() {
    return Collections.unmodifiableSet(disabled);
  }

  /** Which were left out at boot, and why. */
  public List<String> faults() {
    return List.copyOf(faults);
  }

  /** Every generation that is loaded. Dependants come before what they depend on. */
  public List<Generation> inStopOrder() {
    List<Generation> order = new ArrayList<>(serving.values());
    order.addAll(draining);
    Collections.reverse(order);
    return order;
  }

  @Override
  public void close() {
    inStopOrder().forEach(Generation::close);
    serving = Map.of();
    draining.clear();
  }
}
