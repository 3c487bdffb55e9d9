package dev.tactus.core.ownership;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.core.config.Conf;
import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.packet.Status;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Lease;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.OwnerTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Acquires and renews this node's lease, and has the nodes that are lost barred. While the lease
 * can't be renewed the node is paused, and only a bar takes its keys away.
 */
public final class NodeLease implements Lease, Mesh.Watcher {
  /** Called on any thread. */
  public interface Listener {
    /** The node has found itself barred. It must drop all that it has, and acquire again. */
    default void onLost() {}

    /** {@code failovers} are the barred nodes whose keys this node is to fail over. */
    default void onRenewed(List<String> failovers) {}

    default boolean takesFailovers() {
      return false;
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger("cluster");
  private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(1);
  private static final Duration BACKUP_REPORT_DELAY = LONGEST_INTERVAL.multipliedBy(2);
  private static final Duration RIVAL_POLL = Duration.ofMillis(100);

  /** Time enough for a rival that has only just got the table back to renew its lease. */
  private static final Duration RIVAL_GRACE = Duration.ofSeconds(3);

  /** The table may see a process's connection close a moment after its port has. */
  private static final Backoff DISCONNECT_BACKOFF =
      new Backoff(Duration.ofMillis(20), Duration.ofMillis(500));

  private final OwnerTable table;
  private final Mesh mesh;
  private final Scheduler clock;
  private final LocalStatus status;
  private final String clusterId;
  private final Duration length;
  private final Consumer<String> onNewName;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Set<String> checking = ConcurrentHashMap.newKeySet();
  private List<Runnable> waiting = new ArrayList<>();
  private Scheduler.Alarm nextRenewal = Scheduler.Alarm.NONE;
  private volatile long validUntil;
  private volatile boolean isLost = true;
  private volatile boolean isRetired;
  private long lastRenewal;
  private long steadySince;

  /**
   * True from when a renewal is sent until one is answered. Renewals that queue up while the table
   * is frozen must bar nobody.
   */
  private boolean awaitsAnswer;

  /**
   * @param clusterId is equal for the nodes that may share the table
   * @param length {@link Durations#FOREVER} for a table that no other node shares
   * @param onNewName tells the journal and the store each new name of this node
   */
  public NodeLease(
      OwnerTable table,
      Mesh mesh,
      LocalStatus status,
      String clusterId,
      Duration length,
      Consumer<String> onNewName) {
    this.onNewName = onNewName;
    this.table = table;
    this.mesh = mesh;
    this.clock = mesh.clock;
    this.status = status;
    this.clusterId = clusterId;
    this.length = length;
    mesh.watch(this);
  }

  /** This node's incarnation. */
  public String name() {
    return status.get().getIncarnation();
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  @Override
  public boolean isHeld() {
    long until = validUntil;
    return until == Long.MAX_VALUE || clock.elapsedNanos() < until;
  }

  /** Whether the node has no lease that it could renew. */
  public boolean isLost() {
    return isLost;
  }

  @Override
  public void whenHeld(Runnable task) {
    synchronized (this) {
      if (!isHeld()) {
        waiting.add(task);
        return;
      }
    }
    task.run();
  }

  private OwnerTable.Lease terms() {
    return new OwnerTable.Lease(mesh.self, name(), clusterId, length);
  }

  /** Waits for the table and for rivals that may be dead. It fails if one turns out to be alive. */
  public CompletableFuture<?> acquire() {
    onNewName.accept(name());
    Map<String, Long> rivals = new ConcurrentHashMap<>();
    AtomicInteger answers = new AtomicInteger();
    return new Backoff(RIVAL_POLL, RIVAL_POLL)
        .retry(
            clock::after,
            () ->
                table
                    .acquire(terms(), answers.get() >= RIVAL_GRACE.dividedBy(RIVAL_POLL))
                    .thenCompose(
                        left -> {
                          answers.incrementAndGet();
                          return left.isEmpty()
                              ? renew(true)
                              : failedFuture(checkRivals(left, rivals));
                        }),
            failure -> !isRetired && !(Failures.unwrap(failure) instanceof RivalException));
  }

  /** Whether this node is stopping, and so no longer tries to get a lease. */
  public boolean isRetired() {
    return isRetired;
  }

  /** As {@link #acquire}, under a new name. Nothing may still write under the old one. */
  public CompletableFuture<?> acquireAfresh() {
    status.reincarnate();
    return acquire();
  }

  private Exception checkRivals(Map<String, Long> rivals, Map<String, Long> firstSeen) {
    for (Map.Entry<String, Long> rival : new TreeMap<>(rivals).entrySet()) {
      int id = LocalStatus.serverIdOf(rival.getKey());
      Long before = firstSeen.putIfAbsent(rival.getKey(), rival.getValue());
      if (before == null) {
        LOG.warn("Node {} has a lease in this journal; waiting to see whether it is alive", id);
      } else if (!before.equals(rival.getValue())) {
        return new RivalException(
            id == mesh.self
                ? "another node with the server id "
                    + id
                    + " is running on this shared journal; give each node a server.id of its own, and each copy of a game its own Redis or plugins.redis.prefix"
                : "node "
                    + id
                    + " is running on this shared journal with another cluster.secret, or with none; all nodes that share a journal need the same one");
      }
    }
    return Failures.moving();
  }

  /** Renews now, to learn at once of a failover that is due. The stage never fails. */
  public CompletionStage<?> refresh() {
    return isLost
        ? completedFuture(null)
        : renew(false)
            .exceptionally(
                away -> {
                  if (!isLost) {
                    setPaused(true);
                  }
                  return null;
                });
  }

  private CompletionStage<Void> renew(boolean isFirst) {
    OwnerTable.Lease terms = terms();
    long sent = clock.elapsedNanos();
    boolean takesFailovers = listeners.stream().anyMatch(Listener::takesFailovers);
    return table
        .renew(terms, beginRenewal(sent) && !isFirst, takesFailovers)
        .thenAccept(
            renewal -> {
              if (renewal.isHeld()) {
                extend(terms, sent, isFirst).ifPresent(released -> onRenewed(renewal, released));
              } else if (isFirst) {
                status.reincarnate();
                onNewName.accept(name());
                throw Failures.nodeLost();
              } else if (lose(terms)) {
                LOG.error(
                    "This node has lost its lease, so it drops its rooms and services, and joins afresh");
                status.update(next -> next.setPaused(true));
                listeners.forEach(Listener::onLost);
              }
            });
  }

  /**
   * Returns whether it may bar others. After the table has been away nobody is barred for one
   * lease, since nobody could renew.
   */
  private synchronized boolean beginRenewal(long now) {
    boolean isSteady =
        !awaitsAnswer
            && now - steadySince >= length.toNanos()
            && now - lastRenewal <= length.toNanos() / 2;
    awaitsAnswer = true;
    return isSteady;
  }

  /**
   * Gives the tasks that have waited for this; or nothing, if the answer has come too late to
   * count.
   */
  private synchronized Optional<List<Runnable>> extend(
      OwnerTable.Lease terms, long sent, boolean isFirst) {
    if (isRetired || !terms.node().equals(name()) || (isLost && !isFirst)) {
      return Optional.empty();
    }
    long now = clock.elapsedNanos();
    steadySince = isFirst || now - lastRenewal > length.toNanos() / 2 ? now : steadySince;
    lastRenewal = now;
    awaitsAnswer = false;
    isLost = false;
    // The table counts from when it got the request, so the lease ends here no later than there.
    validUntil =
        length.equals(Durations.FOREVER)
            ? Long.MAX_VALUE
            : Math.max(validUntil, sent + length.toNanos());
    if (isFirst && validUntil != Long.MAX_VALUE) {
      renewLater();
    }
    List<Runnable> released = waiting;
    waiting = new ArrayList<>();
    return Optional.of(released);
  }

  private synchronized void renewLater() {
    nextRenewal.cancel();
    if (!isLost) {
      nextRenewal =
          clock.after(
              Collections.min(List.of(length.dividedBy(6), LONGEST_INTERVAL)),
              () -> refresh().thenRun(this::renewLater));
    }
  }

  private void onRenewed(OwnerTable.Renewal renewal, List<Runnable> released) {
    setPaused(false);
    released.forEach(Runnable::run);
    renewal.barred().forEach(mesh::onBarred);
    listeners.forEach(listener -> listener.onRenewed(renewal.failovers()));
  }

  private synchronized boolean lose(OwnerTable.Lease terms) {
    boolean isNews = !isLost && terms.node().equals(name());
    if (isNews) {
      isLost = true;
      validUntil = 0;
    }
    return isNews;
  }

  private void setPaused(boolean paused) {
    if (status.get().getPaused() != paused) {
      LOG.atLevel(paused ? Level.WARN : Level.INFO)
          .log(
              paused
                  ? "This node can't renew its lease, so it takes no new work"
                  : "This node has a lease again");
      status.update(next -> next.setPaused(paused));
    }
  }

  /**
   * Every node sees the port close. One asks the table at once, and the rest only if it fails to.
   */
  @Override
  public void onPortClosed(Status node) {
    List<Integer> games = mesh.nodes.available(mesh.nodes.withRole(Conf.Role.GAME));
    boolean isFirst =
        Nodes.pick(games.isEmpty() ? mesh.nodes.linked() : games, node.getId()) == mesh.self;
    clock.after(
        isFirst ? Duration.ZERO : BACKUP_REPORT_DELAY,
        () -> {
          long giveUpAt = clock.nanos() + BACKUP_REPORT_DELAY.toNanos();
          DISCONNECT_BACKOFF.retry(
              clock::after,
              () -> barIfDisconnected(node.getIncarnation()),
              failure -> clock.nanos() < giveUpAt);
        });
  }

  private CompletionStage<Void> barIfDisconnected(String node) {
    return mesh.nodes.isBarred(node) || isRetired
        ? completedFuture(null)
        : table
            .barIfDisconnected(node)
            .thenCompose(
                isBarred ->
                    isBarred ? refresh().thenRun(() -> {}) : failedFuture(Failures.moving()));
  }

  /**
   * A table that has lost data may have keys of a node that it doesn't know, and would never bar.
   */
  void checkUpOn(String owner) {
    if (checking.add(owner)) {
      table
          .leaseHolder(LocalStatus.serverIdOf(owner))
          .thenCompose(
              holder ->
                  holder.equals(Optional.of(owner)) ? completedFuture(null) : table.bar(owner))
          .whenComplete(
              (done, failure) -> clock.after(Duration.ofSeconds(5), () -> checking.remove(owner)));
    }
  }

  /** Gives the lease up for good, so that other nodes take what is left at once. */
  public CompletionStage<Void> retire() {
    synchronized (this) {
      isRetired = true;
      isLost = true;
    }
    return table.bar(name());
  }

  /** A live node stands in the way of this one's lease. The message is for the operator. */
  private static final class RivalException extends Exception {
    private static final long serialVersionUID = 1;

    RivalException(String message) {
      super(message);
    }
  }
}
