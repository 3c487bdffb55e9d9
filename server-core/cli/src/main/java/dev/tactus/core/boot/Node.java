package dev.tactus.core.boot;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Metrics;
import dev.tactus.api.RequestFilter;
import dev.tactus.api.service.Event;
import dev.tactus.core.admin.Administration;
import dev.tactus.core.cluster.LocalStatus;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.Fetcher;
import dev.tactus.core.metrics.PluginMetrics;
import dev.tactus.core.net.Endpoint;
import dev.tactus.core.net.EventLoops;
import dev.tactus.core.net.Ingress;
import dev.tactus.core.net.Network;
import dev.tactus.core.net.Sockets;
import dev.tactus.core.packet.Status;
import dev.tactus.core.plugin.Archive;
import dev.tactus.core.plugin.Host;
import dev.tactus.core.plugin.Installation;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.Reloader;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.room.GameIds;
import dev.tactus.core.room.Recorders;
import dev.tactus.core.room.Recovery;
import dev.tactus.core.room.RoomHost;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.core.session.Gateway;
import dev.tactus.core.session.HttpRoutes;
import dev.tactus.core.session.LoginService;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.session.Sessions;
import dev.tactus.core.store.Accounts;
import dev.tactus.core.store.Stores;
import dev.tactus.core.tick.TickLoop;
import dev.tactus.core.timer.SteadyClock;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.Values;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.cluster.SharedJournal;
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
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Tactus node. Whatever a start has taken is on a stack, which a stop or a failure unwinds. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("node");

  private final Conf conf;
  private final Machine machine;
  private final SteadyClock steadyClock;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Deque<AutoCloseable> taken = new ArrayDeque<>();
  private final List<String> addresses = new ArrayList<>();
  private final List<String> webRoots = new ArrayList<>();
  private final Plugins plugins;
  private final EventLoops loops;
  private final Host host;
  private final Gateway gateway;
  private final RoomRegistry directory = new RoomRegistry(meters);
  private final GameIds gameIds;
  private final Recorders recorders;
  private final Archive archive;
  private final PluginScope core = new Core("tactus", new Values(), Node.class.getClassLoader());
  private final LocalStatus localStatus;
  private final Administration admin;
  private @Nullable Cluster cluster;
  private @Nullable Upkeep upkeep;
  private Supplier<Conf> readConf;
  private long stopBy = TimerQueue.NEVER;

  /** The owner of the node's own services. */
  private record Core(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  /** A step of the stop that a process which dies doesn't take. */
  private interface Courtesy extends AutoCloseable {
    @Override
    void close();
  }

  /** An operator's record, for a node that shows it instead of keeping and recovering matches. */
  private record Feature(PlaybackSource programme, double speed) {}

  /** Wires the parts. The node owns {@code machine} from here on. */
  public Node(Path home, Conf conf, Machine machine) {
    this.conf = conf;
    this.machine = machine;
    this.steadyClock = SteadyClock.watching(machine.clock());
    this.readConf = () -> conf;
    taken.push(machine.shutdown()::run);
    loops = new EventLoops(conf.loopThreads());
    taken.push(loops);
    Values values = core.values();
    Services services = new Services(machine.workers(), machine.clock(), conf);
    RouteTable routes = new RouteTable(meters);
    HttpRoutes httpRoutes = new HttpRoutes(machine.clock(), conf.limits().requestTimeout(), values);
    plugins = new Plugins(new Installation(home, conf, meters, true));
    Sessions sessions = new Sessions(directory, meters);
    Stores stores = new Stores();
    gateway = new Gateway(conf, services, routes, httpRoutes, sessions, values);
    gameIds = new GameIds(conf, machine.disk());
    recorders = new Recorders(conf, steadyClock, machine.disk());
    archive = new Archive(plugins);
    localStatus = new LocalStatus(conf, UUID.randomUUID().getLeastSignificantBits(), this::measure);
    host =
        new Host(
            conf,
            new Mesh(conf, machine.clock(), localStatus::status),
            gateway,
            services,
            machine.workers(),
            new TickLoop(conf, services, machine.workers(), meters),
            routes,
            httpRoutes,
            sessions,
            stores,
            new RoomHost(
                conf,
                services,
                sessions,
                routes,
                stores,
                directory,
                machine.entropy(),
                gameIds,
                recorders,
                machine.blocking(),
                archive,
                core),
            machine.blocking(),
            new Fetcher(machine.clock(), machine.web()),
            new Sockets(loops, conf.limits(), machine.blocking(), machine.clock()));
    NodeMeters.install(meters, services);
    admin = new Administration(host, plugins, archive, core, this::cluster);
  }

  private void measure(Status.Builder status) {
    status
        .clearBuilds()
        .putAllBuilds(plugins.builds())
        .setLoad(host.ticks().load())
        .setRooms(directory.count())
        .setPlayers(host.sessions().count());
  }

  /**
   * Starts the jars in the conf's folders, and opens its listeners. The exception's message is for
   * the operator. The node must be closed even then.
   */
  public void start() throws IOException {
    serve(null);
  }

  /** As {@link #start}, but it opens no recorder and recovers nothing, and shows this record. */
  public void startShowing(PlaybackSource programme, double speed) throws IOException {
    serve(new Feature(programme, speed));
  }

  private void serve(@Nullable Feature feature) throws IOException {
    loops.warmUp();
    taken.push(DataDirLock.acquire(conf.dataDir()));
    plugins.scan();
    load();
    endpoints(); // A mistake in a listener's conf is found before anything runs.
    startPlugins(feature);
    Network network = new Network(conf, loops, gateway, machine.clock(), meters);
    taken.push(network);
    atStop(this::drain);
    taken.push(network::stopAccepting);
    for (Endpoint endpoint : conf.does(Conf.Role.GATE) ? endpoints() : List.<Endpoint>of()) {
      int port = network.listen(endpoint);
      addresses.add(endpoint.describe(port));
      endpoint.webRoot(port).ifPresent(webRoots::add);
    }
    Upkeep started = becomeReady();
    if (conf.watchPlugins() && feature == null) {
      started.watchFolders();
    }
  }

  /** Says how to read the conf again, for a reload. */
  public void rereadBy(Supplier<Conf> reader) {
    readConf = reader;
  }

  /** Starts just these plugins and no listener: clients come through {@link #ingress}. */
  public void startEmbedded(List<PluginSource> sources) throws IOException {
    sources.forEach(plugins::add);
    load();
    startPlugins(null);
    atStop(this::drain);
    becomeReady();
  }

  /** Starts one plugin's services and nothing else, and leaves {@code data_dir} alone. */
  public void startAlone(PluginSource source) throws IOException {
    plugins.add(source);
    load();
    atStop(() -> plugins.inStopOrder().forEach(plugin -> host.stop(plugin, timeLeft())));
    plugins.start(host, plugin -> true);
    if (!plugins.faults().isEmpty()) {
      throw new IOException(plugins.faults().get(0));
    }
  }

  private void load() {
    plugins.commons().offer(admin);
    taken.push(plugins);
    plugins.load();
    taken.push(archive);
  }

  private List<Endpoint> endpoints() {
    return Endpoint.resolve(
        conf, plugins.extensions(Codec.class), plugins.extensions(Framing.class));
  }

  private void startPlugins(@Nullable Feature feature) throws IOException {
    gameIds.open(machine.clock().now());
    taken.push(host.stores());
    host.stores().open(plugins.extensions(StoreBackend.class), machine.disk(), steadyClock);
    taken.push(recorders);
    if (feature == null) {
      recorders.open(plugins.extensions(Recorder.class));
    }
    SharedJournal shared = recorders.shared().orElse(null);
    Cluster joined =
        shared == null
            ? null
            : new Cluster(this, machine, shared, localStatus, loops, gateway, directory, core);
    cluster = joined;
    if (joined != null) {
      atStop(joined::leave);
      joined.join();
    }
    atStop(() -> host.stop(core, timeLeft()));
    host.startAtBoot(
        core,
        "login",
        cell ->
            new LoginService(
                cell, gateway, new Accounts(host.stores().of(cell)), machine.entropy()));
    host.startAtBoot(core, "rooms", host.rooms()::reception);
    atStop(() -> plugins.inStopOrder().forEach(plugin -> host.stop(plugin, timeLeft())));
    atStop(() -> archive.loaded().forEach(plugin -> host.stop(plugin, timeLeft())));
    gateway.setFilters(
        plugins.extensions(RequestFilter.class)); // Another gate may be open already.
    plugins.start(host, plugin -> joined == null || joined.runsSingletons(plugin));
    gateway.setFilters(plugins.extensions(RequestFilter.class));
    if (joined != null) {
      joined.start();
    } else if (feature == null) {
      new Recovery(host.rooms(), machine.workers(), host.revival(archive)).run();
    } else {
      host.rooms().feature(feature.programme(), feature.speed());
    }
    plugins.commons().awaitHolds(machine.workers());
    cluster().ifPresent(Cluster::onPluginsStarted);
    taken.push(host.ticks());
  }

  private void atStop(Courtesy step) {
    taken.push(step);
  }

  private Upkeep becomeReady() {
    Upkeep started = new Upkeep(this, machine, readConf);
    upkeep = started;
    taken.push(started);
    host.ticks().start();
    localStatus.beat();
    if (conf.cluster() == null) {
      machine.clock().repeat(localStatus.heartbeat(), localStatus::beat);
    }
    cluster().ifPresent(Cluster::settle);
    admin.enter(NodeControl.State.READY);
    host.services().topics().raise(new Event.Ready());
    recorders.files().ifPresent(started::sweepBuilds);
    return started;
  }

  /** Requests get most of the time to stop, and services the rest. */
  private void drain() {
    if (cluster != null) {
      cluster.retire();
      machine.workers().await(cluster.drain(), timeLeft().dividedBy(2));
    }
    machine.workers().await(host.rooms().leaveAll(), timeLeft().dividedBy(4));
    CompletableFuture<Void> drained = gateway.drain();
    if (!machine.workers().await(drained, timeLeft().multipliedBy(3).dividedBy(5))) {
      gateway.abandon();
      machine.workers().await(drained, timeLeft().dividedBy(10));
    }
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, stopBy - machine.clock().nanos()));
  }

  public Optional<Cluster> cluster() {
    return Optional.ofNullable(cluster);
  }

  public Reloader reloader() {
    return requireNonNull(upkeep).reloader;
  }

  public Ingress ingress() {
    return gateway;
  }

  public Plugins plugins() {
    return plugins;
  }

  public Archive archive() {
    return archive;
  }

  public Host host() {
    return host;
  }

  public List<Metrics.Reading> metrics() {
    return PluginMetrics.read(meters);
  }

  public List<String> kinds() {
    return directory.kinds();
  }

  /** The addresses of the plugins' pages, on the first web listener. */
  public List<String> pages() {
    return webRoots.stream()
        .limit(1)
        .flatMap(root -> host.httpRoutes().pages().fronts().stream().map(root::concat))
        .toList();
  }

  /** The open listeners, for people to read. */
  public List<String> addresses() {
    return List.copyOf(addresses);
  }

  /** Lets go of files and threads, and tells nobody. For a simulated crash. */
  public void abandon() {
    taken.removeIf(Courtesy.class::isInstance);
    close();
  }

  @Override
  public void close() {
    admin.enter(NodeControl.State.STOPPING);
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
