package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tactus.ports.Ports;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.TerminalFailureException;

/**
 * A real Redis on loopback, with an append-only file: one process, a primary with a replica and a
 * sentinel, or a cluster of three.
 */
final class RedisProcess implements AutoCloseable {
  enum Mode {
    STANDALONE,
    SENTINEL,
    CLUSTER
  }

  private static final int SLOTS = 16_384;
  private static final String SENTINEL_LOG = "sentinel.log";

  private final Mode mode;
  private final Path folder;
  private final String[] options;
  private Process sentinel;
  private int sentinelPort;
  private final List<Integer> ports = new ArrayList<>();
  private final List<Integer> busPorts = new ArrayList<>();
  private final List<ProcessBuilder> commands = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();

  /** Skips the test if there is no redis-server, except in CI. The options are redis-server's. */
  RedisProcess(Path folder, Mode mode, String... options) throws IOException {
    assumeInstalled();
    this.mode = mode;
    this.folder = folder;
    this.options = options;
    for (int i = 0; i < (mode == Mode.CLUSTER ? 3 : 1); i++) {
      add(Files.createTempDirectory(folder, "redis"), options);
    }
    try {
      restart();
      if (mode == Mode.CLUSTER) {
        formCluster();
      } else if (mode == Mode.SENTINEL) {
        addReplica();
        startSentinel();
      }
    } catch (IOException | RuntimeException | AssertionError failure) {
      close();
      throw failure;
    }
  }

  static void assumeInstalled() {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "redis-server")));
    assumeTrue(
        installed || System.getenv("CI") != null,
        "This test needs redis-server on the PATH (apt install redis-server).");
  }

  /** Has a node keep its store, directory and journal here. */
  ServerProcess serve(ServerProcess node) {
    if (mode == Mode.SENTINEL) {
      node.set("plugins.redis.sentinel.name", "game")
          .set("plugins.redis.sentinel.password", "watchword");
    }
    return node.set("plugins.redis.enabled", true)
        .set("plugins.redis.mode", mode.name().toLowerCase(Locale.ROOT))
        .set("plugins.redis.addresses", addresses());
  }

  /** As the conf has them. */
  String addresses() {
    return "['127.0.0.1:" + (mode == Mode.SENTINEL ? sentinelPort : ports.get(0)) + "']";
  }

  /** Each process's folder, by its port. */
  Map<Integer, Path> folders() {
    return IntStream.range(0, ports.size())
        .boxed()
        .collect(toMap(ports::get, i -> commands.get(i).directory().toPath()));
  }

  /** Gives the first process a replica, and waits until that is in step. */
  void addReplica() throws IOException {
    add(Files.createTempDirectory(folder, "replica"), options);
    int last = ports.size() - 1;
    int port = ports.get(last);
    processes.add(commands.get(last).start());
    awaitAnswer(port, "PONG", "PING");
    if (mode == Mode.CLUSTER) {
      introduceAll();
      String primary = cli(ports.get(0), "CLUSTER", "MYID").strip();
      awaitAnswer(port, "OK", "CLUSTER", "REPLICATE", primary);
      awaitEach("slave " + primary, "CLUSTER", "NODES");
    } else {
      configure(port, "REPLICAOF", "127.0.0.1", "" + ports.get(0));
    }
    awaitAnswer(port, "master_link_status:up", "INFO", "replication");
  }

  /** Freezes the replica and cuts its link, so that it gets none of the next writes. */
  void cutReplicaOff() throws IOException {
    ServerProcess.signal(processes.get(processes.size() - 1).pid(), "STOP");
    assertThat(cli(ports.get(0), "CLIENT", "KILL", "TYPE", "replica")).startsWith("1");
  }

  /** Kills the first process, wakes its replica, and waits until Redis has promoted that. */
  void failOver() throws IOException {
    processes.get(0).destroyForcibly().onExit().join();
    ServerProcess.signal(processes.get(processes.size() - 1).pid(), "CONT");
    awaitAnswer(ports.get(ports.size() - 1), "role:master", "INFO", "replication");
  }

  /** What {@code redis-cli} prints, from each process in turn. */
  String cli(String... command) throws IOException {
    StringBuilder answers = new StringBuilder();
    for (int port : ports) {
      answers.append(cli(port, command));
    }
    return answers.toString();
  }

  /** Runs a file of commands on the first process, and gives the answers. */
  String load(Path commands) throws IOException {
    ProcessBuilder cli =
        new ProcessBuilder("redis-cli", "-h", "127.0.0.1", "-p", "" + ports.get(0));
    return outputOf(cli.redirectInput(commands.toFile()));
  }

  /** Starts again, on the same ports and files. */
  void restart() throws IOException {
    kill();
    for (ProcessBuilder command : commands) {
      processes.add(command.start());
    }
    awaitEach("PONG", "PING");
  }

  void pause() throws IOException {
    signal("STOP");
  }

  void resume() throws IOException {
    signal("CONT");
  }

  /** As a crash would. */
  void kill() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    processes.clear();
  }

  @Override
  public void close() {
    kill();
    if (sentinel != null) {
      sentinel.destroyForcibly().onExit().join();
    }
  }

  private void startSentinel() throws IOException {
    sentinelPort = Ports.reserve();
    Path conf =
        Files.writeString(
            Files.createTempFile(folder, "sentinel", ".conf"),
            """
            bind 127.0.0.1
            port %d
            requirepass watchword
            sentinel monitor game 127.0.0.1 %d 1
            sentinel down-after-milliseconds game 2000
            sentinel failover-timeout game 3000
            """
                .formatted(sentinelPort, ports.get(0)));
    sentinel =
        new ProcessBuilder("redis-server", conf.toString(), "--sentinel")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(SENTINEL_LOG).toFile())
            .start();
    awaitAnswer(
        sentinelPort, "master-link-status\nok", "-a", "watchword", "SENTINEL", "REPLICAS", "game");
  }

  private void add(Path folder, String... options) throws IOException {
    int port = Ports.reserve();
    ports.add(port);
    List<String> command = new ArrayList<>(List.of("redis-server", "--save", ""));
    command.addAll(List.of("--bind", "127.0.0.1", "--port", "" + port, "--appendonly", "yes"));
    command.addAll(List.of("--repl-diskless-sync-delay", "0"));
    if (mode == Mode.CLUSTER) {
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

  private void formCluster() throws IOException {
    int count = ports.size();
    for (int i = 0; i < count; i++) {
      int port = ports.get(i);
      int last = (i + 1) * SLOTS / count - 1;
      configure(port, "CLUSTER", "ADDSLOTSRANGE", "" + i * SLOTS / count, "" + last);
      configure(port, "CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
    }
    introduceAll();
    awaitEach("cluster_state:ok", "CLUSTER", "INFO");
  }

  private void introduceAll() throws IOException {
    List<String> ids = cli("CLUSTER", "MYID").lines().toList();
    for (int port : ports) {
      awaitOn(port, "know the other nodes", () -> meetUnknown(port, ids) == 0);
    }
  }

  /** Redis drops a handshake that outlasts its node timeout, so one MEET may not be enough. */
  private int meetUnknown(int port, List<String> ids) throws IOException {
    String known = cli(port, "CLUSTER", "NODES");
    int unknown = 0;
    for (int i = 0; i < ids.size(); i++) {
      if (!known.contains(ids.get(i))) {
        configure(port, "CLUSTER", "MEET", "127.0.0.1", "" + ports.get(i), "" + busPorts.get(i));
        unknown++;
      }
    }
    return unknown;
  }

  private void signal(String name) throws IOException {
    for (Process process : processes) {
      ServerProcess.signal(process.pid(), name);
    }
  }

  private void awaitEach(String answer, String... command) throws IOException {
    for (int port : ports) {
      awaitAnswer(port, answer, command);
    }
  }

  private void awaitAnswer(int port, String answer, String... command) throws IOException {
    awaitOn(port, "answer " + answer, () -> cli(port, command).contains(answer));
  }

  private void awaitOn(int port, String goal, Callable<Boolean> condition) throws IOException {
    Process process = port == sentinelPort ? sentinel : processes.get(ports.indexOf(port));
    try {
      await()
          .failFast("it has ended", () -> !process.isAlive())
          .atMost(TactusCommand.PATIENCE)
          .pollInterval(Duration.ofMillis(50))
          .until(condition);
    } catch (ConditionTimeoutException | TerminalFailureException failure) {
      Path log =
          port == sentinelPort ? folder.resolve(SENTINEL_LOG) : folders().get(port).resolve("log");
      throw new IOException(
          "Redis didn't " + goal + ". Its log:\n" + Files.readString(log), failure);
    }
  }

  private static void configure(int port, String... command) throws IOException {
    assertThat(cli(port, command)).startsWith("OK");
  }

  private static String cli(int port, String... command) throws IOException {
    ProcessBuilder cli = new ProcessBuilder("redis-cli", "-h", "127.0.0.1", "-p", "" + port);
    cli.command().addAll(List.of(command));
    return outputOf(cli);
  }

  private static String outputOf(ProcessBuilder cli) throws IOException {
    try (InputStream answer = cli.redirectErrorStream(true).start().getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }
}
