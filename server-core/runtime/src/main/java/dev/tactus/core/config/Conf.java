package dev.tactus.core.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.spi.store.StoreBackend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node's conf, complete and checked. {@code docs/reference/conf.md} explains each key. */
public record Conf(
    Server server,
    boolean debug,
    Path dataDir,
    List<Path> pluginsDir,
    boolean watchPlugins,
    int loopThreads,
    int workerThreads,
    int tickHertz,
    Duration quotaPerTick,
    double loadSmoothBias,
    Duration stopTimeout,
    Map<String, ListenerConf> listeners,
    Limits limits,
    Sessions sessions,
    Records records,
    @Nullable ClusterConf cluster,
    Log log,
    ObjectNode plugins) {

  public Conf {
    Range.check("loop_threads", loopThreads, 1, 1024);
    Range.check("worker_threads", workerThreads, 1, 1024);
    Range.check("tick_hertz", tickHertz, 0, 1000);
    Range.positive("quota_per_tick", quotaPerTick);
    Range.positive("stop_timeout", stopTimeout);
    if (loadSmoothBias <= 0 || loadSmoothBias > 1) {
      throw new IllegalArgumentException("load_smooth_bias must be over 0, and at most 1");
    }
    if (cluster != null && cluster.mgr().isEmpty() && !server.roles().contains(Role.MGR)) {
      throw new IllegalArgumentException("cluster.mgr must list a mgr, unless this node is one");
    }
    requireOwnPorts(listeners);
    plugins.forEachEntry(
        (id, section) -> {
          if (!section.isObject() && !section.isNull()) {
            throw new IllegalArgumentException(
                "plugins." + id + " must be a section of keys, such as {enabled: false}");
          }
        });
  }

  private static void requireOwnPorts(Map<String, ListenerConf> listeners) {
    Map<String, String> owners = new HashMap<>();
    listeners.forEach(
        (name, listener) -> {
          String socket =
              listener.transport().isDatagram() + listener.bind() + ":" + listener.port();
          String first = owners.putIfAbsent(socket, name);
          if (first != null && listener.port() > 0) {
            throw new IllegalArgumentException(
                "listeners.%s.port is %d, and so is listeners.%s.port"
                    .formatted(name, listener.port(), first));
          }
        });
  }

  public enum Role {
    GATE,
    LOGIN,
    GAME,
    MGR,
    RECORD;

    /** The role's name as it is written in the conf. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Level {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR,
    OFF
  }

  public record Server(int id, String tag, List<Role> roles) {
    public Server {
      Range.check("id", id, 0, 65_535);
      if (roles.isEmpty()) {
        throw new IllegalArgumentException("roles must name at least one role");
      }
    }
  }

  public record Sessions(
      Duration resumeWindow,
      int resumePushes,
      int resumeBytes,
      Duration heartbeat,
      int maxPlayers) {
    public Sessions {
      Range.atLeast("resume_pushes", resumePushes, 0);
      Range.atLeast("resume_bytes", resumeBytes, 0);
      Range.positive("heartbeat", heartbeat);
      Range.atLeast("max_players", maxPlayers, 1);
    }
  }

  public record Records(
      @Nullable String journal,
      Duration hold,
      Duration maxSuspension,
      long maxMatchBytes,
      @Nullable Boolean verify) {
    public Records {
      Range.positive("hold", hold);
      Range.positive("max_suspension", maxSuspension);
      if (maxSuspension.compareTo(StoreBackend.KEY_LIFETIME) > 0) {
        throw new IllegalArgumentException(
            "max_suspension must be at most 30d, since a call that is repeated later could be paid twice");
      }
      Range.check("max_match_bytes", maxMatchBytes, 1024, 1L << 40);
    }
  }

  /** A node outside a cluster has every role, whichever ones its conf lists. */
  public boolean does(Role role) {
    return cluster == null || server.roles().contains(role);
  }

  /** This conf without its {@code cluster} section. */
  public Conf alone() {
    return with(null, plugins);
  }

  public Conf withPlugins(ObjectNode sections) {
    return with(cluster, sections);
  }

  private Conf with(@Nullable ClusterConf section, ObjectNode sections) {
    return new Conf(
        server,
        debug,
        dataDir,
        pluginsDir,
        watchPlugins,
        loopThreads,
        workerThreads,
        tickHertz,
        quotaPerTick,
        loadSmoothBias,
        stopTimeout,
        listeners,
        limits,
        sessions,
        records,
        section,
        log,
        sections);
  }

  public record Log(
      Level level,
      Map<String, Level> levels,
      Format format,
      @Nullable Path file,
      long maxFileBytes,
      int oldFiles) {
    public enum Format {
      TEXT,
      JSON
    }

    public Log {
      Range.check("max_file_bytes", maxFileBytes, 1024, 1L << 40);
      Range.check("old_files", oldFiles, 1, 20);
      if (file != null && file.toString().contains("%")) {
        throw new IllegalArgumentException("file can't have a % in its path, which is " + file);
      }
    }
  }
}
