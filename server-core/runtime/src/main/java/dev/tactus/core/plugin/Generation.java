package dev.tactus.core.plugin;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.service.StopReason;
import dev.tactus.core.mend.jdk.CurrentStep;
import dev.tactus.core.metrics.PluginMetrics;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceGroup;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.core.value.Values;
import dev.tactus.spi.Platform;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pf4j.DefaultPluginDescriptor;
import org.pf4j.Plugin;
import org.pf4j.PluginDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One loaded build of a plugin. Everything that refers to its classes goes when it is closed. */
public final class Generation implements PluginScope, PluginContext, AutoCloseable {
  /** It starts as replaced, since one that is loaded only to replay a record never serves. */
  volatile Phase phase = Phase.REPLACED;

  volatile StopReason stopReason = StopReason.EXIT;

  /** What its services' writes pass through. Null if it is never started. */
  volatile @Nullable StagedWrites writes;

  /** The services that were launched up to this handle count as its boot services. */
  volatile long lastOfBoot = Long.MAX_VALUE;

  /** The digest of the conf's section that its settings came from. */
  volatile String section = "";

  final Map<String, Handover<?>> handovers = new ConcurrentHashMap<>();
  final Instant loaded = Instant.now();
  final CompletableFuture<Void> serving = new CompletableFuture<>();

  /** The other plugins whose extensions it has been given. */
  final Set<Generation> borrowed = ConcurrentHashMap.newKeySet();

  /** Why a service that it launched while staged didn't start. */
  volatile @Nullable String launchFailure;

  /** The last failure of a part of it, after which the rest went on. */
  volatile @Nullable String partFailure;

  volatile boolean hasHadGate;

  /** How many login gates it had when it had started. */
  volatile int gatesAtStart;

  /** Its web files, from when they are read until they are served. */
  Map<String, byte[]> pages = Map.of();

  private final PluginSource source;
  private final PluginSource.Code code;
  private final Path dataDir;
  private final boolean mayWrite;
  private final PluginSettings settings;
  private final PluginFiles deployed;
  private final AtomicInteger holds = new AtomicInteger();
  private final PluginMetrics metrics;
  private final Values values = new Values();
  private final List<Object> extensions = new ArrayList<>();
  private final Map<String, ServiceType> serviceTypes = new LinkedHashMap<>();
  private final SharedPlatform shared;
  private final List<Path> pageFolders = new CopyOnWriteArrayList<>();
  private final List<Generation> dependencies;
  private final List<Runnable> closeTasks = new CopyOnWriteArrayList<>();
  private @Nullable Plugin lifecycle;
  private @Nullable Plugin started;

  /** {@code recordedSettings} are from a record or a rollback. If empty, the conf's are used. */
  Generation(
      PluginSource source,
      PluginSource.Code code,
      Installation installation,
      SharedPlatform shared,
      List<Generation> dependencies,
      String recordedSettings,
      PluginFiles deployed)
      throws IOException {
    this.deployed = deployed;
    this.shared = shared;
    this.dependencies = dependencies;
    String id = source.descriptor().getPluginId();
    this.source = source;
    this.code = code;
    this.dataDir = installation.conf().dataDir().resolve("plugins").resolve(id);
    this.mayWrite = installation.mayWrite();
    this.metrics = new PluginMetrics(installation.meters(), id);
    try (InputStream defaults = openFile(code.files(), "defaults.yaml")) {
      this.settings =
          new PluginSettings(
              id, installation.conf(), installation.home(), defaults, recordedSettings);
    }
  }

  /** Opens one of the plugin's own files. */
  static @Nullable InputStream openFile(URLClassLoader files, String name) throws IOException {
    URL found = files.findResource(name);
    return found == null ? null : found.openStream();
  }

  /** Makes the extensions and asks what they provide. Nothing runs yet. */
  void declare(Declarations declarations) throws Exception {
    CurrentStep.enterInitialiser();
    try {
      enter(
          () -> {
            readExtensions();
            declarations.read(this);
            return this;
          });
    } finally {
      CurrentStep.exitInitialiser();
    }
    settings.checkKeysUnlessBound();
  }

  private void readExtensions() throws ReflectiveOperationException {
    String pluginClass = descriptor().getPluginClass();
    if (!pluginClass.equals(Plugin.class.getName())) {
      if (!(instantiate(classLoader().loadClass(pluginClass)) instanceof Plugin plugin)) {
        throw new PluginFault("its Plugin-Class " + pluginClass + " must extend org.pf4j.Plugin");
      }
      lifecycle = plugin;
    }
    for (Object extension : code.extensions()) {
      extensions.add(extension instanceof Class<?> type ? instantiate(type) : extension);
    }
    for (ServiceProvider provider : extensions(ServiceProvider.class)) {
      for (ServiceType type : provider.services(this)) {
        if (serviceTypes.putIfAbsent(type.name(), type) != null) {
          throw new PluginFault("it declares the service type '" + type.name() + "' twice");
        }
      }
    }
  }

  /** The builds that a record names for this code: its dependencies, and then itself. */
  public List<PluginBuild> lineage() {
    return Stream.concat(
            ancestors()
                .distinct()
                .map(plugin -> new PluginBuild(plugin.id(), plugin.source.hash(), "")),
            Stream.of(new PluginBuild(id(), source.hash(), settings.withoutSecrets())))
        .toList();
  }

  /** Whether a change to it takes a restart of the node. */
  boolean needsRestart() {
    return source.reload() == PluginSource.Reload.RESTART || heldExtension().isPresent();
  }

  /** The name of one of its extensions that the node can't replace while running, if it has any. */
  Optional<String> heldExtension() {
    return Stream.of(StoreBackend.class, Recorder.class, Codec.class, Framing.class)
        .filter(point -> !extensions(point).isEmpty())
        .map(Class::getSimpleName)
        .findFirst();
  }

  /** A build may drop a login gate on purpose, so that counts only if a part of it has failed. */
  boolean hasLostGates(int before) {
    return partFailure != null && gatesAtStart < before;
  }

  /** Runs a task when it is unloaded. */
  public void onClose(Runnable task) {
    closeTasks.add(task);
  }

  SharedPlatform shared() {
    return shared;
  }

  Stream<Generation> ancestors() {
    return dependencies.stream().flatMap(one -> Stream.concat(one.ancestors(), Stream.of(one)));
  }

  private Object instantiate(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(one -> Stream.of(one.getParameterTypes()).allMatch(PluginContext.class::equals))
            .max(Comparator.comparingInt(Constructor::getParameterCount))
            .orElseThrow(
                () -> new PluginFault(type + " needs a constructor of nothing or a PluginContext"));
    constructor.setAccessible(true);
    return constructor.getParameterCount() == 0
        ? constructor.newInstance()
        : constructor.newInstance(this);
  }

  /** Starts the manifest's {@code Plugin-Class}, if it names one. */
  void start() throws Exception {
    LoaderLeaks.registerDrivers(code.files());
    Plugin plugin = lifecycle;
    if (plugin != null) {
      enter(Executors.callable(plugin::start));
      started = plugin;
    }
  }

  /** Runs plugin code with the plugin's context class loader, which its libraries need. */
  public <T> T enter(Callable<T> work) throws Exception {
    ClassLoader host = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(classLoader());
    try {
      return work.call();
    } finally {
      Thread.currentThread().setContextClassLoader(host);
    }
  }

  public <T> List<T> extensions(Class<T> point) {
    return extensions.stream().filter(point::isInstance).map(point::cast).toList();
  }

  Map<String, ServiceType> serviceTypes() {
    return serviceTypes;
  }

  public List<ServiceType> serviceTypes(ServiceType.Start start) {
    return serviceTypes.values().stream().filter(type -> type.start() == start).toList();
  }

  PluginSettings settings() {
    return settings;
  }

  public PluginFiles deployed() {
    return deployed;
  }

  Rollbacks.Deployment deployment() {
    return new Rollbacks.Deployment(
        source.hash(),
        section,
        settings.givenWithoutSecrets(),
        deployed.hashes(),
        deployed.watched(),
        deployed.stamp());
  }

  List<Path> pageFolders() {
    return pageFolders;
  }

  /** This plugin's classes, with just these extensions. */
  public PluginSource with(Object extension) {
    return new PluginSource() {
      @Override
      public String origin() {
        return source.origin();
      }

      @Override
      public PluginDescriptor descriptor() {
        return new DefaultPluginDescriptor(
            id(), "", Plugin.class.getName(), ApiVersion.CURRENT, "*", "", "");
      }

      @Override
      public Code open(List<ClassLoader> none) {
        return new Code(classLoader(), new URLClassLoader(new URL[0], null), List.of(extension));
      }
    };
  }

  PluginSource source() {
    return source;
  }

  URLClassLoader files() {
    return code.files();
  }

  public PluginDescriptor descriptor() {
    return source.descriptor();
  }

  String origin() {
    return source.origin();
  }

  @Override
  public String id() {
    return descriptor().getPluginId();
  }

  @Override
  public Phase phase() {
    return phase;
  }

  @Override
  public Runnable hold() {
    holds.incrementAndGet();
    return holds::decrementAndGet;
  }

  @Override
  public boolean isHeld() {
    return holds.get() > 0;
  }

  @Override
  public StopReason stopReason() {
    return stopReason;
  }

  @Override
  public CompletionStage<?> whenServing() {
    return serving;
  }

  @Override
  public boolean listens(ServiceCell cell) {
    return phase == Phase.SERVING || (phase == Phase.REPLACED && !isOfBoot(cell));
  }

  /** Whether it belongs to the plugin's boot, so the next generation has a replacement for it. */
  boolean isOfBoot(ServiceCell cell) {
    ServiceGroup group = cell.group();
    return !group.equals(ServiceGroup.CORE)
        && (cell.handle() <= lastOfBoot || cell.name().equals(group.name()) || group.isLate());
  }

  @Override
  public Values values() {
    return values;
  }

  @Override
  public ClassLoader classLoader() {
    return code.classes();
  }

  @Override
  public <T> T config(Class<T> type) {
    return settings.bind(type);
  }

  @Override
  public Logger log() {
    return LoggerFactory.getLogger(id());
  }

  @Override
  public Path dataDir() {
    try {
      return mayWrite ? Files.createDirectories(dataDir) : dataDir;
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  @Override
  public PluginMetrics metrics() {
    return metrics;
  }

  @Override
  public Platform platform() {
    return shared.of(this);
  }

  /** Closes it in a node that goes on. */
  void unload() {
    close(() -> LoaderLeaks.release(code.files()));
  }

  @Override
  public void close() {
    close(() -> {});
  }

  private void close(AutoCloseable afterStop) {
    metrics.close();
    closeTasks.forEach(Runnable::run);
    try (URLClassLoader unused = code.files();
        afterStop) {
      if (started != null) {
        enter(Executors.callable(started::stop));
      }
    } catch (Throwable failure) {
      Failures.log(Plugins.LOG, "Plugin " + id() + " failed to stop", failure);
    }
  }
}
