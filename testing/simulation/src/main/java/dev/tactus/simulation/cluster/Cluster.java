package dev.tactus.simulation.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.tactus.codec.json.JsonCodec;
import dev.tactus.core.config.Conf;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.simulation.backend.MemoryBackend;
import dev.tactus.simulation.backend.Transport;
import dev.tactus.simulation.game.Checks;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.Network;
import dev.tactus.simulation.world.NodeProcess;
import dev.tactus.simulation.world.RedisConnection;
import dev.tactus.simulation.world.Traffic;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.store.FencedStore;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One run's hosts, with the network and the Redis that they share. */
public final class Cluster implements AutoCloseable {
  /**
   * The host numbers of the Redis with the journal and the owner table, and of the one with the
   * store.
   */
  public static final int JOURNAL = -1;

  public static final int STORE = -2;

  public static final String SECRET = "the secret of a simulated cluster";

  /** A node syncs a file at each start, which takes no time here. */
  private static final Path MEMORY_DISK = Path.of("/dev/shm");

  public final EventQueue events;
  public final Settings settings;
  public final Network network;
  public final MemoryBackend backend;
  public final Checks checks;

  private final List<Host> hosts = new ArrayList<>();
  private final Path home;
  private final Traffic redisTraffic = new Traffic();
  private boolean tracesRedis;

  public Cluster(EventQueue events, Settings settings) {
    NodeLogs.capture(events.isLogging());
    this.events = events;
    this.settings = settings;
    this.network = new Network(events);
    this.backend = new MemoryBackend(events::instant);
    this.checks = new Checks(events, backend);
    try {
      this.home =
          Files.isWritable(MEMORY_DISK)
              ? Files.createTempDirectory(MEMORY_DISK, "tactus-simulation")
              : Files.createTempDirectory("tactus-simulation");
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  /** Boots one node for each list of roles, with server ids from 1. The first must be a mgr. */
  public void start(List<List<Conf.Role>> layout) {
    List<Integer> mgrs =
        IntStream.rangeClosed(1, layout.size())
            .filter(id -> layout.get(id - 1).contains(Conf.Role.MGR))
            .boxed()
            .toList();
    layout.forEach(roles -> add(new Host.Identity(hosts.size() + 1, roles, mgrs, SECRET)));
    hosts.forEach(Host::start);
  }

  /** Adds a host, and starts nothing on it. */
  public Host add(Host.Identity identity) {
    int number = hosts.size() + 1;
    hosts.add(new Host(number, identity, this, home.resolve(Integer.toString(number))));
    return host(number);
  }

  public Host host(int number) {
    return hosts.get(number - 1);
  }

  public List<Host> hosts() {
    return Collections.unmodifiableList(hosts);
  }

  /** The host on which a room is open. */
  public Optional<Host> hostOf(String room) {
    return hosts.stream().filter(host -> host.rooms().contains(room)).findFirst();
  }

  public List<Host> hostsWith(Conf.Role role) {
    return hosts.stream().filter(host -> host.has(role)).toList();
  }

  /**
   * Counts the calls to Redis of the nodes that start from now on. That slows a run, so few do it.
   */
  public Traffic countRedisCalls() {
    tracesRedis = true;
    return redisTraffic;
  }

  PluginSource backendFor(NodeProcess process) {
    SharedJournal journal = backend.journal(connect(process, JOURNAL));
    FencedStore store = backend.store(connect(process, STORE));
    if (tracesRedis || events.isLogging()) {
      CallTracer tracer = new CallTracer(process, redisTraffic);
      journal = tracer.wrap(SharedJournal.class, journal);
      store = tracer.wrap(FencedStore.class, store);
    }
    return new MemoryPlugin(
        "backend", "", List.of(JsonCodec.class, new NameLogin(), journal, store));
  }

  private Transport connect(NodeProcess process, int redis) {
    return new RedisConnection(
        process, network.wire(process.id, redis), network.wire(redis, process.id));
  }

  /** Gives the cluster time to come to rest, and makes the checks that need a whole run. */
  public void checkAtEnd(Duration limit) {
    long deadline = events.nanos() + limit.toNanos();
    do {
      // What a frozen node had yet to send arrives in this time.
      events.run(settings.heartbeat().multipliedBy(2));
    } while (!unsettled().isEmpty() && events.nanos() < deadline);
    if (!unsettled().isEmpty()) {
      events.fail("the cluster never comes to rest: " + unsettled());
    }
    checks.checkAtEnd();
    events.throwIfViolated();
  }

  private List<String> unsettled() {
    List<String> found = new ArrayList<>();
    backend.owners().keySet().stream()
        .filter(key -> key.startsWith(OwnerTable.MATCH) || key.startsWith(Keys.ROOM))
        .forEach(key -> found.add("Redis still has " + key));
    for (Host host : hostsWith(Conf.Role.GAME)) {
      host.rooms().forEach(room -> found.add(host + " still runs room " + room));
      if (!host.servesHall()) {
        found.add(host + " lacks the service that each game node has");
      }
    }
    if (!checks.owners.isBankReady()) {
      found.add("no atBoot service runs that has heard Ready");
    }
    return found;
  }

  /** Deletes the nodes' files. They hold no thread and no socket, so nothing else needs closing. */
  @Override
  public void close() {
    delete(home.toFile());
  }

  private static void delete(File file) {
    Arrays.stream(requireNonNullElse(file.listFiles(), new File[0])).forEach(Cluster::delete);
    file.delete();
  }
}
