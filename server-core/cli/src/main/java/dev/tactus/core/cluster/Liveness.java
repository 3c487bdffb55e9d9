package dev.tactus.core.cluster;

import dev.tactus.api.NodeInfo;
import dev.tactus.core.packet.Status;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

/**
 * Says whether what another node holds may be taken from it. A lost link isn't enough, or a node
 * that wakes from a pause would take everything: its port must be closed too, or its lease over. A
 * wrong verdict costs a move, and never a second copy. Safe on any thread.
 */
public final class Liveness {
  private static final int LEASE_BEATS = 3;

  /** How soon to ask again about a node that is neither linked nor dead. */
  public static final Duration RECHECK = Duration.ofMillis(250);

  /** This run of this node, as the holder of rooms and names. */
  public final String self;

  private final Mesh mesh;
  private final ClusterDirectory directory;
  private final PeriodicTask renewal;
  private final Queue<String> vanished = new ConcurrentLinkedQueue<>();
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();

  public Liveness(
      Mesh mesh, LocalStatus localStatus, ClusterDirectory directory, Executor blocking) {
    this.self = nameOf(localStatus.status());
    this.mesh = mesh;
    this.directory = directory;
    this.renewal =
        new PeriodicTask(
            "renew this node's lease",
            mesh.clock,
            blocking,
            () -> {
              endVanishedLeases();
              directory.lease(
                  leaseOf(self), self, localStatus.heartbeat().multipliedBy(LEASE_BEATS));
              return localStatus.heartbeat();
            });
    mesh.watch(
        new Mesh.Watcher() {
          @Override
          public void onUp(NodeInfo node) {
            watchers.forEach(Runnable::run);
          }

          @Override
          public void onDown(NodeInfo node) {
            watchers.forEach(Runnable::run);
          }
        });
  }

  private static String nameOf(Status node) {
    return node.getId() + "/" + Long.toHexString(node.getRun());
  }

  /** The server id in a holder's name. */
  public static int idOf(String holder) {
    return Integer.parseInt(holder.substring(0, holder.indexOf('/')));
  }

  private static String leaseOf(String holder) {
    return "node:" + idOf(holder);
  }

  /** Takes this node's lease, from any earlier run of it. It blocks. */
  public void start() {
    renewal.start().join();
  }

  /** Runs a brief task whenever a verdict may have changed. */
  public void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  /** Ends the lease of a node that is surely dead, for those too who never had a link to it. */
  public void onVanished(Status node) {
    vanished.add(nameOf(node));
    renewal.runSoon();
  }

  private void endVanishedLeases() throws IOException {
    for (String holder = vanished.peek(); holder != null; holder = vanished.peek()) {
      directory.swap(leaseOf(holder), holder, "");
      vanished.remove();
      watchers.forEach(Runnable::run);
    }
  }

  public boolean isLinked(String holder) {
    Status known = mesh.statusOf(idOf(holder));
    return known != null && nameOf(known).equals(holder);
  }

  /** It blocks. */
  public boolean isDead(String holder) throws IOException {
    return !isLinked(holder) && !directory.get(leaseOf(holder)).equals(holder);
  }

  /** Gives the lease up. It blocks. */
  public void stop() throws IOException {
    renewal.stop();
    directory.swap(leaseOf(self), self, "");
  }
}
