package dev.tactus.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tactus.ports.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Primaries with one replica each, which Redis itself fails over: one pair under three sentinels,
 * or a Redis Cluster of three pairs. Each process is the Redis of a {@link LocalCluster}.
 */
public final class ReplicatedRedis implements AutoCloseable {
  public enum Mode {
    SENTINEL,
    CLUSTER
  }

  private static final int SENTINELS = 3;
  private static final int DOWN_AFTER_MILLIS = 2000;

  private final Mode mode;
  private final List<LocalCluster> members = new ArrayList<>();
  private final List<Integer> sentinelPorts = new ArrayList<>();
  private final List<Server> sentinels = new ArrayList<>();

  public ReplicatedRedis(Lab lab, Mode mode) throws IOException {
    this.mode = mode;
    for (int i = 0; i < (mode == Mode.CLUSTER ? 6 : 2); i++) {
      List<String> options = new ArrayList<>(List.of("--repl-diskless-sync-delay", "0"));
      if (mode == Mode.CLUSTER) {
        options.addAll(
            List.of("--cluster-enabled", "yes", "--cluster-node-timeout", "" + DOWN_AFTER_MILLIS));
        options.addAll(List.of("--cluster-port", "" + Ports.reserve()));
      }
      members.add(lab.cluster(options.toArray(String[]::new)));
    }
    if (mode == Mode.CLUSTER) {
      List<String> create = new ArrayList<>(List.of("--cluster", "create"));
      members.forEach(member -> create.add("127.0.0.1:" + member.redisPort()));
      create.addAll(List.of("--cluster-replicas", "1", "--cluster-yes"));
      cli(first().redisPort(), create.toArray(String[]::new));
    } else {
      cli(members.get(1).redisPort(), "REPLICAOF", "127.0.0.1", "" + first().redisPort());
      for (int i = 0; i < SENTINELS; i++) {
        startSentinel(lab);
      }
    }
  }

  private void startSentinel(Lab lab) throws IOException {
    int port = Ports.reserve();
    Path conf =
        Files.writeString(
            lab.newFolder().resolve("sentinel.conf"),
            String.join(
                "\n",
                "bind 127.0.0.1",
                "port " + port,
                "sentinel monitor game 127.0.0.1 " + first().redisPort() + " 2",
                "sentinel down-after-milliseconds game " + DOWN_AFTER_MILLIS,
                "sentinel failover-timeout game " + 2 * DOWN_AFTER_MILLIS));
    Server sentinel =
        lab.launch("sentinel", "+monitor", List.of("redis-server", conf.toString(), "--sentinel"));
    sentinels.add(sentinel);
    sentinelPorts.add(port);
    sentinel.awaitReady();
  }

  /** The one to add the nodes to, with {@link #settings}. */
  public LocalCluster first() {
    return members.get(0);
  }

  public List<String> settings() {
    Stream<Integer> ports =
        mode == Mode.CLUSTER
            ? members.stream().map(LocalCluster::redisPort)
            : sentinelPorts.stream();
    List<String> settings = new ArrayList<>();
    settings.add("plugins.redis.mode=" + mode.name().toLowerCase(Locale.ROOT));
    settings.add(
        "plugins.redis.addresses="
            + ports.map(port -> "'127.0.0.1:" + port + "'").collect(joining(", ", "[", "]")));
    if (mode == Mode.SENTINEL) {
      settings.add("plugins.redis.sentinel.name=game");
    }
    return settings;
  }

  /** The primaries, leaving out one that is down and can't be asked. */
  public List<LocalCluster> primariesBesides(List<LocalCluster> down) throws IOException {
    return whoseInfoHas("role:master", down);
  }

  /** Whether each primary has its replica, and each sentinel knows that and the other sentinels. */
  public boolean isReadyToFailOver() throws IOException {
    for (int port : sentinelPorts) {
      if (!cli(port, "SENTINEL", "REPLICAS", "game").matches("(?s).*flags\nslave\n.*status\nok.*")
          || !cli(port, "INFO", "sentinel").contains("sentinels=" + SENTINELS)) {
        return false;
      }
    }
    return whoseInfoHas("state=online", List.of()).size() == members.size() / 2
        && whoseInfoHas("master_link_status:up", List.of()).size() == members.size() / 2;
  }

  private List<LocalCluster> whoseInfoHas(String text, List<LocalCluster> down) throws IOException {
    List<LocalCluster> found = new ArrayList<>();
    for (LocalCluster member : members) {
      if (!down.contains(member) && cli(member.redisPort(), "INFO", "replication").contains(text)) {
        found.add(member);
      }
    }
    return found;
  }

  private static String cli(int port, String... words) throws IOException {
    ProcessBuilder cli = new ProcessBuilder("redis-cli", "-h", "127.0.0.1", "-p", "" + port);
    cli.command().addAll(List.of(words));
    try (InputStream answer = cli.redirectErrorStream(true).start().getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() {
    sentinels.forEach(Server::kill);
    members.forEach(LocalCluster::close);
  }
}
