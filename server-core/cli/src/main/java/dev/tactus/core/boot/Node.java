package dev.tactus.core.boot;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Metrics;
import dev.tactus.api.NodeInfo;
import dev.tactus.core.admin.Backup;
import dev.tactus.core.badnetwork.BadNetwork;
import dev.tactus.core.badnetwork.DelayedIngress;
import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.build.DeclaredKinds;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.Conf;
import dev.tactus.core.datagram.Datagrams;
import dev.tactus.core.lobby.OldBuilds;
import dev.tactus.core.metrics.PluginMetrics;
import dev.tactus.core.net.DatagramEndpoint;
import dev.tactus.core.net.Endpoint;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.net.Ingress;
import dev.tactus.core.net.Network;
import dev.tactus.core.plugin.Installation;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.Reloader;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.session.Route;
import dev.tactus.core.store.Stores;
import dev.tactus.core.timer.SteadyClock;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Tactus node. Whatever a start has taken is on a stack, which a stop or a failure unwinds. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("node");

  private final Conf conf;
  private final Machine machine;
  private final @Nullable BadNetwork badNetwork;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Deque<AutoCloseable> taken = new ArrayDeque<>();
  private final List<String> addresses = new ArrayList<>();
  private final List<String> webRoots = new ArrayList<>();
  private final List<Path> confFiles = new ArrayList<>();
  private final EventLoops loops;
  private final Plugins plugins;
  private final KindCatalog catalog;
  private volatile @Nullable Wiring wiring;
  private volatile @Nullable Upkeep upkeep;
  private long stopBy = TimerQueue.NEVER;

  /** A step of the stop that a process which dies doesn't take. */
  private interface GracefulStep extends AutoCloseable {
    @Override
    void close();
  }

  /** The node owns {@code machine} from here on. */
  public Node(Path home, Conf conf, Machine machine) {
    this(home, conf, machine, NetworkConditions.PERFECT);
  }

  /** A node whose listeners put these conditions between it and its clients. */
  public Node(Path home, Conf conf, Machine machine, NetworkConditions conditions) {
    this.badNetwork =
        conditions.isPerfect() ? null : new BadNetwork(conditions, machine.clock(), new Random());
    this.conf = conf;
    this.machine = machine;
    taken.push(machine.shutdown()::run);
    loops = new EventLoops(conf.loopThreads());
    taken.push(loops);
    Installation installation = new Installation(home, conf, meters, true);
    DeclaredKinds kinds = new DeclaredKinds(installation);
    plugins = new Plugins(installation, kinds, new Controls());
    catalog = new KindCatalog(plugins, kinds);
  }

  private final class Controls implements Plugins.Controls {
    @Override
    public @Nullable NodeControl node() {
      return Optional.ofNullable(wiring).map(wired -> wired.admin).orElse(null);
    }

    @Override
    public @Nullable PluginControl plugins() {
      return Optional.ofNullable(upkeep).map(ready -> ready.reloader.control()).orElse(null);
    }

    @Override
    public void onUnloaded() {
      machine.renewThreads();
    }
  }

  /**
   * Starts the jars in the conf's folders, and opens its listeners. The exception's message is for
   * the operator. The node must be closed even then.
   *
   * @param confFile goes into backups, if it exists
   * @param readConf reads the conf again, for a reload
   */
  public void start(Path confFile, Supplier<Conf> readConf) throws IOException {
    confFiles.add(confFile);
    loadFolders();
    plugins.essentials().requireLoaded();
    Wiring wired = startPlugins(checkedRecorders());
    plugins.essentials().requireServing();
    wired.recover();
    Upkeep ready = becomeReady(wired, endpoints(), readConf);
    if (conf.watchPlugins()) {
      ready.watchFolders();
    }
  }

  /** As {@link #start}, but it opens no recorder and recovers nothing, and shows this record. */
  public void startShowing(PlaybackSource record, double speed) throws IOException {
    loadFolders();
    Wiring wired = startPlugins(List.of());
    wired.rooms.playbacks.feature(record, speed);
    wired.rooms.restorer.start();
    wired.links.roomClient.start();
    becomeReady(wired, endpoints(), () -> conf);
  }

  /** Starts just these plugins and no listener: clients come through {@link #ingress}. */
  public void startEmbedded(List<PluginSource> sources) throws IOException {
    sources.forEach(plugins::add);
    plugins.recall();
    load();
    Wiring wired = startPlugins(checkedRecorders());
    wired.recover();
    becomeReady(wired, List.of(), () -> conf);
  }

  /** Starts one plugin's services and nothing else, and leaves {@code data_dir} alone. */
  public void startAlone(PluginSource source) throws IOException {
    plugins.add(source);
    load();
    Wiring wired = join(List.of(), List.of());
    wired.runtime.services.reset().join(); // skynet's first service must have the handle 1.
    plugins.start(wired.runner);
    if (!plugins.faults().isEmpty()) {
      throw new IOException(plugins.faults().get(0));
    }
  }

  private void loadFolders() throws IOException {
    loops.warmUp();
    taken.push(DataDirLock.acquire(conf.dataDir()));
    plugins.recall();
    plugins.scan();
    load();
    endpoints(); // A mistake in a listener's conf is found before anything runs.
    DatagramEndpoint.resolve(conf);
  }

  private void load() {
    taken.push(plugins);
    plugins.load();
    taken.push(catalog);
  }

  private List<Endpoint> endpoints() {
    List<Endpoint> all =
        Endpoint.resolve(conf, plugins.extensions(Codec.class), plugins.extensions(Framing.class));
    return conf.does(Conf.Role.GATE) ? all : List.of();
  }

  private List<Recorder> checkedRecorders() {
    List<Recorder> offered = plugins.extensions(Recorder.class);
    Recorders.choose(conf, offered);
    Stores.check(conf, plugins.extensions(StoreBackend.class));
    return offered;
  }

  private Wiring startPlugins(List<Recorder> recorders) throws IOException {
    Wiring wired = join(plugins.extensions(StoreBackend.class), recorders);
    wired.rooms.gameIds.open(machine.clock().now());
    plugins.start(wired.runner);
    return wired;
  }

  private Wiring join(List<StoreBackend> backends, List<Recorder> offered) throws IOException {
    SteadyClock steadyClock = SteadyClock.watching(machine.clock());
    Stores stores = new Stores(backends, machine.disk(), steadyClock);
    taken.push(stores);
    Recorders recorders = new Recorders(conf, steadyClock, machine.disk(), offered);
    taken.push(recorders);
    Backup backup = new Backup(plugins, confFiles, stores.backend(), recorders.journal());
    Wiring wired =
        new Wiring(conf, machine, loops, meters, plugins, catalog, stores, recorders, backup);
    wiring = wired;
    atStop(wired.links::leave);
    atStop(() -> wired.stopServices(this::timeLeft));
    wired.join();
    return wired;
  }

  private void atStop(GracefulStep step) {
    taken.push(step);
  }

  private Upkeep becomeReady(Wiring wired, List<Endpoint> endpoints, Supplier<Conf> readConf)
      throws IOException {
    plugins.shared().awaitHolds(machine.workers());
    plugins.essentials().onStarted(wired.runner);
    wired.onPluginsStarted();
    taken.push(wired.runtime.ticks);
    Ingress gateway = wired.runtime.gateway;
    Ingress ingress = badNetwork == null ? gateway : new DelayedIngress(gateway, badNetwork);
    Datagrams datagrams = wired.runtime.datagrams;
    if (badNetwork != null) {
      datagrams.simulate((client, arrival) -> badNetwork.carryPacket(arrival));
    }
    Network network = new Network(conf, loops, ingress, datagrams, machine.clock(), meters);
    taken.push(network);
    atStop(() -> wired.drain(this::timeLeft));
    taken.push(network::stopAccepting);
    listen(network, endpoints);
    Upkeep ready =
        new Upkeep(
            plugins,
            new Reloader(
                plugins, wired.runner, wired.runtime.services, machine.blocking(), readConf),
            machine);
    upkeep = ready;
    taken.push(ready);
    wired.becomeReady();
    ready.unloadOldBuilds(
        new OldBuilds(
            catalog,
            wired.rooms.lobbies,
            wired.rooms.registry,
            wired.rooms.suspensions,
            ready.reloader));
    wired
        .recorders
        .files()
        .ifPresent(files -> ready.sweepBuilds(hashes -> catalog.spare(hashes, files)));
    return ready;
  }

  /** Datagrams are opened first, so that the first client to log in is offered them. */
  private void listen(Network network, List<Endpoint> endpoints) throws IOException {
    if (endpoints.isEmpty()) {
      return;
    }
    List<String> ofDatagrams = new ArrayList<>();
    for (DatagramEndpoint endpoint : DatagramEndpoint.resolve(conf)) {
      ofDatagrams.add(endpoint.describe(network.listen(endpoint)));
    }
    for (Endpoint endpoint : endpoints) {
      int port = network.listen(endpoint);
      addresses.add(endpoint.describe(port));
      endpoint.webRoot(port).ifPresent(webRoots::add);
    }
    addresses.addAll(ofDatagrams);
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, stopBy - machine.clock().nanos()));
  }

  private Wiring wired() {
    return requireNonNull(wiring, "the node has not started");
  }

  public Reloader reloader() {
    return requireNonNull(upkeep).reloader;
  }

  public Ingress ingress() {
    return wired().runtime.gateway;
  }

  /** An embedded node offers its own datagram listeners here. */
  public Datagrams datagrams() {
    return wired().runtime.datagrams;
  }

  public NodeControl control() {
    return wired().admin;
  }

  public Plugins plugins() {
    return plugins;
  }

  public KindCatalog kinds() {
    return catalog;
  }

  public List<Metrics.Reading> metrics() {
    return PluginMetrics.read(meters);
  }

  /** What a node that has started offers, for people to read. */
  public record Summary(
      List<Route<?>> routes,
      List<String> httpRoutes,
      List<String> kinds,
      List<String> addresses,
      List<NodeInfo> nodes,
      List<String> pages) {}

  /** The addresses of the plugins' pages are those on the first web listener. */
  public Summary summary() {
    RuntimeWiring runtime = wired().runtime;
    return new Summary(
        runtime.routes.all(),
        runtime.httpRoutes.all(),
        wired().rooms.lobbies.current().stream().map(lobby -> lobby.kind().name()).toList(),
        List.copyOf(addresses),
        wired().links.mesh.nodes.describeAll(),
        webRoots.stream()
            .limit(1)
            .flatMap(root -> runtime.httpRoutes.pages().fronts().stream().map(root::concat))
            .toList());
  }

  /** Lets go of files and threads, and tells nobody. For a simulated crash. */
  public void abandon() {
    taken.removeIf(GracefulStep.class::isInstance);
    close();
  }

  @Override
  public void close() {
    Optional.ofNullable(wiring).ifPresent(wired -> wired.admin.enter(NodeControl.State.STOPPING));
    stopBy = machine.clock().nanos() + conf.stopTimeout().toNanos();
    while (!taken.isEmpty()) {
      try {
        taken.pop().close();
      } catch (Exception failure) {
        LOG.error("A step of the stop failed", failure);
      }
    }
  }
}
