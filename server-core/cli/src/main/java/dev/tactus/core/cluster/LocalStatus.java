package dev.tactus.core.cluster;

import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Status;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** This node's own status, as it was at its last heartbeat. Safe on any thread. */
public final class LocalStatus {
  private final Consumer<Status.Builder> measure;
  private volatile Status status;

  /** {@code measure} fills in what changes from beat to beat. */
  public LocalStatus(Conf conf, long run, Consumer<Status.Builder> measure) {
    ClusterConf cluster = conf.cluster();
    this.measure = measure;
    this.status =
        Status.newBuilder()
            .setId(conf.server().id())
            .setRun(run)
            .setStarted(cluster == null)
            .setTag(conf.server().tag())
            .addAllRoles(
                Stream.of(Conf.Role.values()).filter(conf::does).map(Conf.Role::word).toList())
            .setHeartbeatMillis(cluster == null ? 10_000 : cluster.heartbeat().toMillis())
            .build();
  }

  public Status status() {
    return status;
  }

  public Duration heartbeat() {
    return Duration.ofMillis(status.getHeartbeatMillis());
  }

  /** Measures the node anew. */
  public Status beat() {
    return beat(same -> {});
  }

  synchronized Status beat(Consumer<Status.Builder> change) {
    Status.Builder next = status.toBuilder().setBeat(status.getBeat() + 1);
    measure.andThen(change).accept(next);
    status = next.build();
    return status;
  }
}
