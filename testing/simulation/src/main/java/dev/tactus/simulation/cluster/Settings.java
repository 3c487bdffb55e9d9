package dev.tactus.simulation.cluster;

import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.simulation.world.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The conf that all of a simulated cluster's nodes share. A lease lasts three heartbeats. */
public record Settings(Duration heartbeat, Duration resumeWindow) {
  /** Short times keep a run short. */
  public static final Settings QUICK = new Settings(Duration.ofMillis(500), Duration.ofSeconds(60));

  private static final Conf DEFAULTS =
      new ConfReader(Path.of("."), Map.of())
          .parse(
              """
              tick_hertz: 0
              stop_timeout: 5s
              limits: {messages_per_second: 0, request_timeout: 3s, idle_timeout: 365d}
              plugins: {backend: {max_depth: 64}}
              """,
              "the simulation's conf",
              List.of());

  /** It copies the defaults, since reading YAML for each node would take much of a run's time. */
  Conf confOf(Host.Identity node, Path dataDir) {
    Conf.Sessions sessions = DEFAULTS.sessions();
    return new Conf(
        new Conf.Server(node.serverId(), "simulated", node.roles()),
        false,
        dataDir,
        List.of(),
        false,
        1,
        1,
        DEFAULTS.tickHertz(),
        DEFAULTS.quotaPerTick(),
        DEFAULTS.loadSmoothBias(),
        DEFAULTS.stopTimeout(),
        Map.of(),
        DEFAULTS.limits(),
        new Conf.Sessions(
            resumeWindow,
            sessions.resumePushes(),
            sessions.resumeBytes(),
            sessions.heartbeat(),
            sessions.maxPlayers()),
        DEFAULTS.records(),
        new ClusterConf(
            "127.0.0.1",
            1,
            null,
            node.secret(),
            node.mgrs().stream().map(Network::addressOf).toList(),
            heartbeat,
            null),
        DEFAULTS.log(),
        DEFAULTS.plugins().deepCopy());
  }
}
