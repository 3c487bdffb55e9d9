package dev.tactus.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tactus.ports.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.TerminalFailureException;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A real Redis on loopback: one process, one with a sentinel, or a cluster of three. It keeps its
 * data in an append-only file.
 */
final class RedisServer implements AutoCloseable {
  private static final int SLOTS = 16_384;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Settings.Mode mode;
  private final List<Integer> ports = new ArrayList<>();
  private final List<Integer> busPorts = new ArrayList<>();
  private final List<ProcessBuilder> commands = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private final Path folder;
  private Process sentinel;
  private int sentinelPort;

  private RedisServer(Settings.Mode mode, Path folder) {
    this.mode = mode;
    this.folder = folder;
  }

  /** Skips the test if there is no redis-server, except in CI. */
  static void assumeInstalled() {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "redis-server")));
    String missing = "These tests need redis-server on the PATH (apt install redis-server).";
    assertTrue(installed || System.getenv("CI") == null, missing);
    assumeTrue(installed, missing);
  }

  static RedisServer start(Settings.Mode mode, Path folder, String... options) throws IOException {
    assumeInstalled();
    RedisServer server = new RedisServer(mode, folder);
    try {
      for (int i = 0; i < (mode == Settings.Mode.CLUSTER ? 3 : 1); i++) {
        server.addNode(Files.createTempDirectory(folder, "redis"), options);
      }
      server.launch();
      if (mode == Settings.Mode.CLUSTER) {
        server.formCluster();
      }
      server.awaitReady();
      if (mode == Settings.Mode.SENTINEL) {
        server.startSentinel();
      }
      return server;
    } catch (IOException | RuntimeException failure) {
      server.close();
      throw failure;
    }
  }

  private void addNode(Path folder, String... options) throws IOException {
    int port = Ports.reserve();
    ports.add(port);
    List<String> command =
        new ArrayList<>(
            List.of(
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                "" + port,
                "--save",
                "",
                "--appendonly",
                "yes",
                "--appendfsync",
                "no",
                "--repl-diskless-sync-delay",
                "0"));
    if (mode == Settings.Mode.CLUSTER) {
      int bus = Ports.reserve();
      busPorts.add(bus);
      command.addAll(List.of("--cluster-enabled", "yes", "--cluster-port", "" + bus));
    }
    command.addAll(List.of(options));
    commands.add(
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile()));
  }

  private void launch() throws IOException {
    for (ProcessBuilder command : commands) {
      processes.add(command.start());
    }
    awaitEach(node -> node.ping().equals("PONG"));
  }

  private void startSentinel() throws IOException {
    sentinelPort = Ports.reserve();
    Path conf = Files.createTempFile(folder, "sentinel", ".conf");
    Files.writeString(
        conf,
        "bind 127.0.0.1\nport %d\nsentinel monitor game 127.0.0.1 %d 1\n"
            .formatted(sentinelPort, port(0)));
    sentinel =
        new ProcessBuilder("redis-server", conf.toString(), "--sentinel")
            .redirectErrorStream(true)
            .redirectOutput(sentinelLog().toFile())
            .start();
    awaitOn(sentinelPort, node -> node.ping().equals("PONG"));
  }

  private Path sentinelLog() {
    return folder.resolve("sentinel-" + sentinelPort + ".log");
  }

  /** Starts a replica of a Redis that is no cluster, and gives its index once it is in step. */
  int addReplicaOf(int primary) throws IOException {
    addNode(
        Files.createTempDirectory(folder, "replica"),
        "--replicaof",
        "127.0.0.1",
        "" + port(primary));
    processes.add(commands.get(commands.size() - 1).start());
    awaitOn(ports.get(ports.size() - 1), node -> node.ping().equals("PONG"));
    awaitOn(port(primary), node -> node.publish("any", "") == 0 && node.waitReplicas(1, 100) == 1);
    return processes.size() - 1;
  }

  /** Puts all processes' files back as they were, and restarts them. */
  interface Backup {
    void restore() throws IOException;
  }

  Backup backUp() throws IOException {
    Map<Path, byte[]> files = new HashMap<>();
    for (ProcessBuilder command : commands) {
      try (Stream<Path> found = Files.list(command.directory().toPath().resolve("appendonlydir"))) {
        for (Path file : found.toList()) {
          files.put(file, Files.readAllBytes(file));
        }
      }
    }
    return () -> {
      kill();
      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Files.write(file.getKey(), file.getValue());
      }
      restart();
    };
  }

  private void formCluster() {
    int count = ports.size();
    for (int i = 0; i < count; i++) {
      try (Jedis node = node(i)) {
        node.clusterAddSlotsRange(i * SLOTS / count, (i + 1) * SLOTS / count - 1);
        node.clusterSetConfigEpoch(i + 1L);
        for (int other = 0; other < i; other++) {
          node.sendCommand(
              Protocol.Command.CLUSTER,
              "MEET",
              "127.0.0.1",
              "" + ports.get(other),
              "" + busPorts.get(other));
        }
      }
    }
  }

  private void awaitReady() throws IOException {
    awaitEach(
        node -> mode != Settings.Mode.CLUSTER || node.clusterInfo().contains("cluster_state:ok"));
  }

  private void awaitEach(Predicate<Jedis> condition) throws IOException {
    for (int port : ports) {
      awaitOn(port, condition);
    }
  }

  private void awaitOn(int port, Predicate<Jedis> condition) throws IOException {
    int index = ports.indexOf(port);
    Process process = port == sentinelPort ? sentinel : processes.get(index);
    try {
      await()
          .failFast("it has ended", () -> !process.isAlive())
          .atMost(Duration.ofSeconds(30))
          .pollInterval(Duration.ofMillis(20))
          .ignoreExceptionsInstanceOf(JedisException.class)
          .until(
              () -> {
                try (Jedis node = new Jedis("127.0.0.1", port)) {
                  return condition.test(node);
                }
              });
    } catch (ConditionTimeoutException | TerminalFailureException failure) {
      Path log =
          port == sentinelPort
              ? sentinelLog()
              : commands.get(index).redirectOutput().file().toPath();
      throw new IOException("Redis isn't ready. Its log:\n" + Files.readString(log), failure);
    }
  }

  int port(int index) {
    return ports.get(index);
  }

  /** A connection to one process, for the caller to close. */
  Jedis node(int index) {
    return new Jedis("127.0.0.1", ports.get(index));
  }

  void onEachNode(Consumer<Jedis> action) {
    for (int i = 0; i < ports.size(); i++) {
      on(i, action);
    }
  }

  void on(int index, Consumer<Jedis> action) {
    try (Jedis node = node(index)) {
      action.accept(node);
    }
  }

  List<String> addresses() {
    List<Integer> entries =
        switch (mode) {
          case STANDALONE -> List.of(port(0));
          case SENTINEL -> List.of(sentinelPort);
          case CLUSTER -> ports;
        };
    return entries.stream().map(port -> "127.0.0.1:" + port).toList();
  }

  /** Settings with a prefix of their own, and so with no data. */
  Settings settings() {
    return settings(addresses(), TIMEOUT);
  }

  Settings settings(List<String> addresses, Duration timeout) {
    return settings(mode, addresses, "test-" + UUID.randomUUID(), timeout);
  }

  static Settings settings(
      Settings.Mode mode, List<String> addresses, String prefix, Duration timeout) {
    Settings.Tls tls = new Settings.Tls(false, null, null, null);
    Settings.Sentinel sentinel =
        mode == Settings.Mode.SENTINEL ? new Settings.Sentinel("game", null, null) : null;
    return new Settings(
        mode,
        addresses,
        sentinel,
        null,
        null,
        tls,
        prefix,
        8,
        timeout,
        Duration.ofSeconds(30),
        50_000);
  }

  List<String> keys(String pattern) {
    List<String> keys = new ArrayList<>();
    onEachNode(node -> keys.addAll(node.keys(pattern)));
    return keys;
  }

  /** Redis's clock can't be set, so this moves the deadlines under a prefix back instead. */
  void age(Settings settings, Duration time) {
    long millis = time.toMillis();
    onEachNode(
        node -> {
          for (String key : node.keys(settings.key("*"))) {
            long left = node.pttl(key);
            if (left >= 0) {
              node.pexpire(key, left - millis);
            } else if (key.endsWith("{leases}:deadlines") || key.endsWith("{leases}:recent")) {
              node.zrange(key, 0, -1)
                  .forEach(member -> node.zincrby(key, (double) -millis, member));
            }
          }
        });
  }

  /** Gives a file of commands to redis-cli, and returns what that prints. */
  String runCommands(Path file) throws IOException {
    Process cli =
        new ProcessBuilder("redis-cli", "-c", "-h", "127.0.0.1", "-p", "" + ports.get(0))
            .redirectInput(file.toFile())
            .redirectErrorStream(true)
            .start();
    return new String(cli.getInputStream().readAllBytes(), UTF_8);
  }

  /** STOP leaves a process's sockets open and silent, and CONT ends that. */
  void signal(int index, String name) throws IOException {
    signal(processes.get(index), name);
  }

  static void signal(Process process, String name) throws IOException {
    String command = "kill -" + name + " " + process.pid();
    assertTrue(new ProcessBuilder("sh", "-c", command).start().onExit().join().exitValue() == 0);
  }

  /** Settings with one address and a short timeout. */
  Settings impatient(int index) {
    return settings(List.of(addresses().get(index)), Duration.ofMillis(200));
  }

  /** Settings whose timeout outlasts any test. */
  Settings patient() {
    return settings(addresses(), Duration.ofMinutes(10));
  }

  Settings through(LossyRelay relay) {
    return settings(List.of(relay.address()), TIMEOUT);
  }

  /** The index of the primary that a new cluster gives a key to. */
  static int firstPrimaryOf(String key) {
    int slot = JedisClusterCRC16.getSlot(key);
    return slot < SLOTS / 3 ? 0 : slot < 2 * SLOTS / 3 ? 1 : 2;
  }

  /** Marks a slot as moving, and moves none of its keys. */
  void beginMove(int slot, int from, int to) {
    try (Jedis source = node(from);
        Jedis target = node(to)) {
      target.clusterSetSlotImporting(slot, source.clusterMyId());
      source.clusterSetSlotMigrating(slot, target.clusterMyId());
    }
  }

  void moveSlot(int slot, int from, int to) {
    beginMove(slot, from, to);
    try (Jedis source = node(from);
        Jedis target = node(to)) {
      for (String key : source.clusterGetKeysInSlot(slot, 10_000)) {
        source.migrate("127.0.0.1", ports.get(to), key, 0, 5000);
      }
      String id = target.clusterMyId();
      target.clusterSetSlotNode(slot, id);
      onEachNode(node -> node.clusterSetSlotNode(slot, id));
    }
  }

  /** As a crash would. */
  void kill() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    processes.clear();
  }

  /** Starts again, on the same ports and files. */
  void restart() throws IOException {
    kill();
    launch();
    awaitReady();
  }

  @Override
  public void close() {
    kill();
    if (sentinel != null) {
      sentinel.destroyForcibly().onExit().join();
    }
  }
}
