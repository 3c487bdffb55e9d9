package dev.tactus.core.cli;

import dev.tactus.core.boot.DataDirLock;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.ListenerConf;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description = "Starts a cluster on this machine, with a Redis of its own. Ctrl-C ends it.")
final class ClusterCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";

  @Mixin private ConfOptions options = new ConfOptions();

  @Option(names = "--redis-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
  private int redisPort = 16_379;

  @Option(names = "--mgr-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
  private int mgrPort = 15_890;

  private final Terminal terminal;

  ClusterCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    Conf conf = terminal.configure(options);
    if (conf.cluster() != null) {
      throw new ConfException(
          "this command makes its own section cluster, so give it a conf without one");
    }
    Path folder = conf.dataDir().resolve("cluster");
    Closeable lock = DataDirLock.acquire(folder);
    try (lock) {
      requireFreePorts(conf);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      keepSecret(folder.resolve("secret"));
      ChildProcess gate = node(folder.resolve("gate"), 2, "gate, login");
      List<List<ChildProcess>> stopOrder =
          List.of(
              List.of(gate),
              List.of(
                  node(folder.resolve("game-1"), 3, "game"),
                  node(folder.resolve("game-2"), 4, "game")),
              List.of(
                  node(folder.resolve("record"), 5, "record"),
                  node(folder.resolve("mgr"), 1, "mgr")),
              List.of(ChildProcess.redis(folder.resolve("redis"), LOOPBACK, redisPort)));
      new LocalCluster(stopOrder, gate, conf.stopTimeout(), terminal.out())
          .run(Signals.termination());
    }
    return 0;
  }

  private void requireFreePorts(Conf conf) throws IOException {
    if (Math.min(redisPort, mgrPort) < 1
        || Math.max(redisPort, mgrPort) > 65_535
        || redisPort == mgrPort) {
      throw new ConfException("--redis-port and --mgr-port must be two ports from 1 to 65535");
    }
    requireFree(LOOPBACK, redisPort, "--redis-port");
    requireFree(LOOPBACK, mgrPort, "--mgr-port");
    for (Map.Entry<String, ListenerConf> listener : conf.listeners().entrySet()) {
      if (!listener.getValue().transport().isDatagram()) {
        requireFree(
            listener.getValue().bind(),
            listener.getValue().port(),
            "--set listeners." + listener.getKey() + ".port");
      }
    }
  }

  private static void requireFree(String host, int port, String flag) throws IOException {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(host, port));
    } catch (IOException taken) {
      throw new IOException(
          "can't listen on %s:%d (%s); stop what is there, or choose another port with %s=PORT"
              .formatted(host, port, taken.getMessage(), flag),
          taken);
    }
  }

  /** The secret is kept between runs, since the builds in Redis are signed with it. */
  private static void keepSecret(Path file) throws IOException {
    if (Files.notExists(file) || Files.size(file) == 0) {
      byte[] secret = new byte[32];
      new SecureRandom().nextBytes(secret);
      Files.writeString(file, HexFormat.of().formatHex(secret));
    }
  }

  /** A node on this process's Java, flags and class path, and on the user's conf. */
  private ChildProcess node(Path folder, int id, String roles) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "run"));
    if (options.file != null) {
      command.add("--conf=" + options.file);
    }
    List<String> place =
        List.of(
            "server.id=" + id,
            "server.roles=[" + roles + "]",
            "data_dir=" + folder,
            "cluster.port=" + (roles.equals("mgr") ? mgrPort : 0),
            "cluster.secret=${TACTUS_SECRET}",
            "cluster.mgr=" + (roles.equals("mgr") ? "[]" : listOf(mgrPort)),
            "cluster.heartbeat=2s",
            "plugins.redis.enabled=true",
            "plugins.redis.mode=standalone",
            "plugins.redis.addresses=" + listOf(redisPort));
    Stream.concat(options.overrides.stream(), place.stream())
        .forEach(setting -> command.add("--set=" + setting));
    if (!roles.contains("gate")) {
      command.add("--set=plugins.console.port=0"); // The gate's console sees the whole cluster.
    }
    return ChildProcess.node(folder, folder.resolveSibling("secret"), command);
  }

  private static String listOf(int port) {
    return "[\"" + LOOPBACK + ":" + port + "\"]";
  }
}
