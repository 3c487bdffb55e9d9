package dev.tactus.bench.rig;

import static java.util.Objects.requireNonNull;

import dev.tactus.ports.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A redis-server from the PATH, and nodes that share no files, all on loopback. Node 1 is the mgr.
 */
public final class LocalCluster implements AutoCloseable {
  private final Lab lab;
  private final Path folder;
  private final int redisPort = Ports.reserve();
  private final int mgrPort = Ports.reserve();
  private final List<String> redisCommand = new ArrayList<>();
  private final Map<Integer, List<String>> settings = new HashMap<>();
  private final Map<Integer, Server> nodes = new ConcurrentHashMap<>();
  private Server redis;

  LocalCluster(Lab lab, String... redisOptions) throws IOException {
    this.lab = lab;
    this.folder = lab.newFolder();
    redisCommand.addAll(List.of("redis-server", "--bind", "127.0.0.1", "--port", "" + redisPort));
    redisCommand.addAll(List.of("--dir", folder.toString(), "--save", "", "--appendonly", "yes"));
    redisCommand.addAll(List.of(redisOptions));
    this.redis = launchRedis(lab, redisCommand);
  }

  private static Server launchRedis(Lab lab, List<String> command) throws IOException {
    Server server = lab.launch("redis", "Ready to accept connections", command);
    server.awaitReady();
    return server;
  }

  public Server redis() {
    return redis;
  }

  int redisPort() {
    return redisPort;
  }

  /** Starts Redis again, on the same port and files. */
  public void restartRedis() throws IOException {
    redis = launchRedis(lab, redisCommand);
  }

  /** Declares a node, with roles as in {@code "gate, login"} and any further settings. */
  public LocalCluster add(int id, String roles, String... more) {
    List<String> own =
        new ArrayList<>(
            List.of(
                "server.id=" + id,
                "server.roles=[" + roles + "]",
                "data_dir=" + dataDir(id),
                "cluster.port=" + (id == 1 ? mgrPort : 0),
                "cluster.secret=a-secret-for-the-benchmarks-only",
                "cluster.mgr=['127.0.0.1:" + mgrPort + "']",
                "plugins.redis.enabled=true",
                "plugins.redis.addresses=['127.0.0.1:" + redisPort + "']"));
    own.addAll(List.of(more));
    settings.put(id, own);
    return this;
  }

  /** Boots these nodes at once, each on the data of its last run, and waits until all are ready. */
  public void start(int... ids) throws IOException {
    for (int id : ids) {
      boot(id);
    }
    for (int id : ids) {
      node(id).awaitReady();
    }
  }

  /** Boots a node on an empty folder, as on a new machine, and doesn't wait until it is ready. */
  public void replace(int id) throws IOException {
    if (Files.exists(dataDir(id))) {
      Files.move(dataDir(id), lab.newFolder().resolve("node-" + id));
    }
    boot(id);
  }

  private void boot(int id) throws IOException {
    nodes.put(id, lab.launch("node-" + id, "Tactus ready", command(id, "run")));
  }

  /** A node's latest process. Safe on any thread. */
  public Server node(int id) {
    return requireNonNull(nodes.get(id));
  }

  public Path dataDir(int id) {
    return folder.resolve("node-" + id);
  }

  /** A Tactus command with a node's settings. */
  public List<String> command(int id, String... words) {
    return lab.command(List.of(words), requireNonNull(settings.get(id)));
  }

  @Override
  public void close() {
    nodes.values().forEach(Server::kill);
    redis.kill();
  }
}
