package dev.tactus.system;

import dev.tactus.ports.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Redis and nodes that share no files, each a real process. Nodes 1 and 2 have the addresses that
 * every node lists under {@code cluster.mgr}.
 *
 * <pre>{@code
 * cluster = new ClusterProcesses(tempDir, RedisProcess.Mode.STANDALONE);
 * PluginJars.plugin("echo").resource("Echo.java").writeTo(cluster.dropIn());
 * ClusterProcesses.start(cluster.node(1, "mgr", "gate", "login"), cluster.node(4, "game"));
 * }</pre>
 */
final class ClusterProcesses implements AutoCloseable {
  static final String SECRET = "a-secret-for-these-tests-only";

  final RedisProcess redis;
  private final Path folder;
  private final List<Integer> mgrPorts = List.of(Ports.reserve(), Ports.reserve());
  private final List<ServerProcess> nodes = new ArrayList<>();

  ClusterProcesses(Path folder, RedisProcess.Mode mode, String... redisOptions) throws IOException {
    this.folder = folder;
    Files.createDirectories(dropIn());
    redis = new RedisProcess(folder, mode, redisOptions);
  }

  /** Boots the nodes all at once, and waits until each is ready. */
  static void start(ServerProcess... nodes) throws IOException {
    for (ServerProcess node : nodes) {
      node.boot();
    }
    Stream.of(nodes).forEach(ServerProcess::awaitReady);
  }

  /** Plugins for every node. Each node also reads its own {@link ServerProcess#dropIn}. */
  Path dropIn() {
    return folder.resolve("drop-in");
  }

  /** A node that isn't started yet. It ends with the cluster. */
  ServerProcess node(int id, String... roles) throws IOException {
    ServerProcess node = new ServerProcess(Files.createTempDirectory(folder, "node-" + id + "-"));
    nodes.add(node);
    return redis
        .serve(node)
        .pluginsDirs(TactusCommand.HOME.resolve("plugins-dist"), dropIn(), node.dropIn())
        .set("server.id", id)
        .set("server.roles", List.of(roles))
        .set("cluster.port", id <= mgrPorts.size() ? mgrPorts.get(id - 1) : 0)
        .set("cluster.secret", SECRET)
        .set("cluster.heartbeat", "1s")
        .set("cluster.mgr", mgrPorts.stream().map(port -> "'127.0.0.1:" + port + "'").toList());
  }

  @Override
  public void close() {
    nodes.forEach(ServerProcess::close);
    redis.close();
  }
}
