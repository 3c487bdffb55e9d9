package dev.tactus.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.Metrics;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.log.NodeLog;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts one benchmark's servers and stops them. Logs and data stay in {@code target/runs}. */
public final class Lab implements AutoCloseable {
  private final Path home;
  private final Path folder;
  private final List<Server> servers = new ArrayList<>();

  private final List<String> tactus;
  private int nodes;

  public Lab(Path home, String benchmark) throws IOException {
    this(home, benchmark, List.of(home.resolve("tactus").toString()));
  }

  /** {@code tactus} is the command that stands for the launcher. */
  public Lab(Path home, String benchmark, List<String> tactus) throws IOException {
    this.tactus = tactus;
    this.home = home;
    Path runs = Files.createDirectories(home.resolve("bench/target/runs"));
    this.folder = Files.createTempDirectory(runs, benchmark + "-");
  }

  /** A node as shipped, with the benchmarks' plugin, free ports and no rate limit. */
  public Server node(String... more) throws IOException {
    return start("Tactus", command(List.of("run"), List.of(more)));
  }

  /** As {@link #node}, with these flags for its JVM. */
  public Server nodeWithJavaOptions(String javaOptions, String... more) throws IOException {
    String options = javaOptions + " " + System.getenv().getOrDefault("JAVA_OPTS", "");
    List<String> command = new ArrayList<>(List.of("env", "JAVA_OPTS=" + options));
    command.addAll(command(List.of("run"), List.of(more)));
    return start("Tactus", command);
  }

  /** The built checkout of another version that {@code TACTUS_PEER_ROOT} names, if it does. */
  public Optional<Path> otherVersion() {
    return Optional.ofNullable(System.getenv("TACTUS_PEER_ROOT")).map(Path::of);
  }

  /** As {@link #node}, with the launcher, the conf and the shipped plugins of that checkout. */
  public Server nodeOf(Path checkout) throws IOException {
    String plugins = "plugins_dir=[plugins-dist, " + home.resolve("bench/target/plugins") + "]";
    List<String> command = command(List.of("run"), List.of(plugins));
    List<String> launcher = List.of("env", "JAVA_OPTS=", checkout.resolve("tactus").toString());
    return start(
        "Tactus", Stream.concat(launcher.stream(), command.stream().skip(tactus.size())).toList());
  }

  /** A cluster that has its Redis and no node yet. The options are redis-server's. */
  public LocalCluster cluster(String... redisOptions) throws IOException {
    return new LocalCluster(this, redisOptions);
  }

  /** A Tactus command with the lab's settings, and then these. */
  List<String> command(List<String> words, List<String> more) {
    List<String> command = new ArrayList<>(tactus);
    command.addAll(words);
    Stream.concat(settings().stream(), more.stream())
        .forEach(setting -> command.addAll(List.of("--set", setting)));
    return command;
  }

  /** As {@link #node}, but in this process, and with these settings too. The caller closes it. */
  public Node embeddedNode(String... more) throws IOException {
    List<String> settings = new ArrayList<>(settings());
    settings.addAll(List.of(more));
    Conf conf = new ConfReader(home, Map.of()).read(null, settings);
    NodeLog.install(
        conf.log(), new PrintStream(folder.resolve("node-" + nodes + ".log").toFile(), UTF_8));
    Node node = new Node(home, conf, Machine.real(conf));
    node.start(home.resolve("conf/server.yaml"), () -> conf);
    return node;
  }

  /** The sum of the meters with this name that have all of these values among their tags. */
  public static double metric(Node node, String name, String... tags) {
    return node.metrics().stream()
        .filter(one -> one.name().equals(name) && one.tags().values().containsAll(List.of(tags)))
        .mapToDouble(Metrics.Reading::value)
        .sum();
  }

  /** The root of the checkout. */
  public Path home() {
    return home;
  }

  /** What all of its servers have printed so far. */
  public String logs() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Server server : servers) {
      all.append(server.log());
    }
    return all.toString();
  }

  public Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "files-");
  }

  private List<String> settings() {
    return List.of(
        "data_dir=" + folder.resolve("data-" + ++nodes),
        "plugins_dir=[plugins-dist, bench/target/plugins]",
        "listeners.tcp.port=0",
        "listeners.web.port=0",
        "plugins.console.port=0",
        "limits.messages_per_second=0");
  }

  /**
   * A peer in a JVM of its own, set for throughput. Its main method prints {@code
   * tcp://127.0.0.1:PORT}, then its class's simple name and {@code ready}.
   */
  public Server peer(Class<?> main, Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Server.jdkTool("java"),
                "-XX:+UseParallelGC",
                "-XX:+UseTransparentHugePages",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return start(main.getSimpleName(), command);
  }

  /** {@code tactus skynet}, with these flags for its JVM. */
  public LuaHost tactusForLua(String javaOptions) {
    return LuaHost.tactus(home, folder, javaOptions);
  }

  /** The built skynet that {@code SKYNET_ROOT} names, if it does. */
  public Optional<LuaHost> skynet() {
    return LuaHost.skynet(home, folder);
  }

  /** skynet's gate with an agent for each connection. There must be a {@link #skynet}. */
  public Server skynetGate(int workers) throws IOException {
    return start("skynet", skynet().orElseThrow().echoCommand(workers));
  }

  /** The server in {@code bench/colyseus}, which {@code bench/run} has installed. */
  public Server colyseus() throws IOException {
    String script = home.resolve("bench/colyseus/server.js").toString();
    return start("Colyseus", List.of("env", "NODE_ENV=production", "node", script));
  }

  private Server start(String name, List<String> command) throws IOException {
    Server server = launch(name, name + " ready", command);
    server.awaitReady();
    return server;
  }

  Server launch(String name, String readyLine, List<String> command) throws IOException {
    Server server =
        new Server(command, readyLine, folder.resolve(name + "-" + servers.size() + ".log"));
    servers.add(server);
    return server;
  }

  @Override
  public void close() {
    servers.forEach(Server::close);
  }
}
