package dev.tactus.core.link;

import dev.tactus.core.config.ClusterConf;
import dev.tactus.core.config.Conf;
import dev.tactus.core.packet.Status;
import dev.tactus.core.value.Entropy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What this node tells the others about itself. Safe on any thread. */
public final class LocalStatus {
  private final Entropy entropy;
  private final List<Consumer<Status>> listeners = new CopyOnWriteArrayList<>();
  private volatile Status status;

  public LocalStatus(Conf conf, Entropy entropy) {
    ClusterConf cluster = conf.cluster();
    this.entropy = entropy;
    this.status =
        Status.newBuilder()
            .setId(conf.server().id())
            .setRun(Long.parseUnsignedLong(entropy.hex(Long.BYTES), 16))
            .setIncarnation(newName(conf.server().id()))
            .setTag(conf.server().tag())
            .addAllRoles(
                Stream.of(Conf.Role.values()).filter(conf::does).map(Conf.Role::word).toList())
            .setHeartbeatMillis(cluster == null ? 10_000 : cluster.heartbeat().toMillis())
            .build();
  }

  private String newName(int serverId) {
    return serverId + "/" + entropy.hex(Long.BYTES);
  }

  /** The server id in an incarnation's name. */
  public static int serverIdOf(String incarnation) {
    return Integer.parseInt(incarnation.substring(0, incarnation.indexOf('/')));
  }

  public Status get() {
    return status;
  }

  public Duration heartbeat() {
    return Duration.ofMillis(status.getHeartbeatMillis());
  }

  /** Makes a change, and sends the result to the other nodes as a heartbeat. */
  public synchronized void update(Consumer<Status.Builder> change) {
    Status.Builder next = status.toBuilder().setBeat(status.getBeat() + 1);
    change.accept(next);
    status = next.build();
    listeners.forEach(listener -> listener.accept(status));
  }

  /** Gives the node a new name, under which it joins the cluster afresh. */
  public void reincarnate() {
    update(next -> next.setIncarnation(newName(next.getId())));
  }

  void listen(Consumer<Status> listener) {
    listeners.add(listener);
  }
}
