package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.TactusException;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.cluster.ClusterParts;
import dev.tactus.core.cluster.Liveness;
import dev.tactus.core.cluster.Mesh;
import dev.tactus.core.cluster.PeriodicTask;
import dev.tactus.core.cluster.Placement;
import dev.tactus.core.cluster.RpcMethod;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.Capability;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.SharedJournal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes over the rooms of nodes that have died, and hands this node's to others. The journal's
 * epoch decides who has a room, so two nodes may both try. Safe on any thread.
 */
public final class Failover {
  private static final Logger LOG = LoggerFactory.getLogger("cluster");
  private static final RpcMethod<Transfer, Boolean> ADOPT = RpcMethod.of("adopt", Transfer.class);
  private static final Duration ROUTINE = Duration.ofMinutes(1);
  private static final Duration FOLLOW_UP = Duration.ofSeconds(1);

  /** A room stands still for its whole move, so a few at a time keep each pause short. */
  private static final int MOVES_AT_ONCE = 2;

  /** How long rooms that are ready wait for the replays of the others. */
  private static final Duration LONGEST_HOLD = Duration.ofMillis(1500);

  private record Transfer(long gameId, String from) {}

  private final RoomHost host;
  private final RoomRegistry directory;
  private final Mesh mesh;
  private final Capabilities capabilities;
  private final Placement placement;
  private final Liveness liveness;
  private final SharedJournal journal;
  private final RoomRestorer revival;
  private final FarSuspects suspects;
  private final PeriodicTask chore;
  private final AtomicBoolean isStale = new AtomicBoolean(true);

  /** The owners that are neither linked nor dead. */
  private Set<String> doubtful = Set.of();

  private long nextSweep;

  Failover(RoomHost host, ClusterParts parts, RoomRestorer revival) {
    this.host = host;
    this.directory = host.directory;
    this.mesh = parts.mesh();
    this.capabilities = parts.capabilities();
    this.placement = parts.placement();
    this.liveness = parts.liveness();
    this.journal = parts.journal();
    this.revival = revival;
    this.suspects = new FarSuspects(host.conf.dataDir(), journal.directory());
    this.chore =
        new PeriodicTask("look for rooms to take over", mesh.clock, parts.disk(), this::look);
    liveness.watch(this::lookAgain);
  }

  /** Completes after the first look. */
  CompletableFuture<Void> start() {
    mesh.answer(ADOPT, this::onTransfer);
    return chore
        .start()
        .thenRun(
            () -> host.blocking.execute(new ReplayWarmUp(journal, revival.kinds, mesh.clock)::run));
  }

  private void lookAgain() {
    isStale.set(true);
    chore.runSoon();
  }

  private Duration look() throws IOException {
    suspects.open();
    boolean isDue = isStale.getAndSet(false) || mesh.clock.nanos() >= nextSweep;
    for (String owner : doubtful) {
      isDue |= liveness.isDead(owner);
    }
    if (isDue) {
      nextSweep = 0;
      Duration pause = sweep() ? ROUTINE : FOLLOW_UP;
      nextSweep = mesh.clock.nanos() + pause.toNanos();
    }
    return doubtful.isEmpty() ? Duration.ofNanos(nextSweep - mesh.clock.nanos()) : Liveness.RECHECK;
  }

  /** Returns whether every room had a live owner. */
  private boolean sweep() throws IOException {
    Map<Long, String> owners = journal.owners();
    Set<String> dead = new HashSet<>();
    Set<String> unsure = new HashSet<>();
    for (String owner : Set.copyOf(owners.values())) {
      if (!liveness.isLinked(owner)) {
        (liveness.isDead(owner) ? dead : unsure).add(owner);
      }
    }
    doubtful = unsure;
    List<Integer> heirs = staying(mesh.withRole(Conf.Role.GAME));
    for (LiveRoom own : directory.all()) {
      if (!liveness.self.equals(owners.get(own.opening.getGameId()))) {
        own.confirm(); // It is new, or has been taken over, or Redis has lost it.
      }
    }
    Queue<Runnable> orphans = new ConcurrentLinkedQueue<>();
    // A room that plays again would take its share of the CPU from the replays of the rest.
    CompletableFuture<Void> cue = new CompletableFuture<>();
    for (Map.Entry<Long, String> room : owners.entrySet()) {
      long id = room.getKey();
      String owner = room.getValue();
      boolean isHeir =
          dead.contains(owner) && !heirs.isEmpty() && Mesh.spread(heirs, id) == mesh.self;
      if ((isHeir || owner.equals(liveness.self)) && !directory.held.containsKey(id)) {
        orphans.add(() -> adopt(id, owner, true, cue));
      }
    }
    boolean isSettled = dead.isEmpty() && orphans.isEmpty();
    Scheduler.Alarm impatience = mesh.clock.after(LONGEST_HOLD, () -> cue.complete(null));
    try {
      BlockingPool.drain(host.blocking, orphans, 2 * host.conf.workerThreads()).join();
    } finally {
      impatience.cancel();
      cue.complete(null);
    }
    return isSettled;
  }

  private List<Integer> staying(List<Integer> nodes) {
    return nodes.stream().filter(node -> !mesh.isDraining(node)).toList();
  }

  private CompletionStage<Boolean> onTransfer(Transfer transfer) {
    return CompletableFuture.supplyAsync(
            () -> adopt(transfer.gameId(), transfer.from(), false, completedFuture(transfer)),
            host.blocking)
        .thenCompose(done -> done)
        .thenApply(done -> true);
  }

  /** It blocks for the replay. The stage completes when the room is open, or written off. */
  private CompletableFuture<?> adopt(
      long id, String from, boolean isOrphan, CompletableFuture<?> cue) {
    String room = Long.toUnsignedString(id);
    if (directory.stopping || directory.held.containsKey(id) || !directory.moving.add(room)) {
      return failedFuture(RoomRegistry.isMoving());
    }
    CompletableFuture<?> done = completedFuture(room);
    try {
      CrashLoopGuard.Mark mark = isOrphan ? suspects.markOf(id) : CrashLoopGuard.Mark.NONE;
      OptionalLong epoch =
          directory.held.containsKey(id) ? OptionalLong.empty() : journal.claim(id, from);
      if (epoch.isPresent()) {
        LOG.info("Room {} comes from node {}", room, Liveness.idOf(from));
        done =
            revival
                .revive(
                    journal,
                    new RoomRestorer.Case(
                        id, () -> journal.readLatest(id), mark, epoch.getAsLong(), cue))
                .done();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      RoomRestorer.logFailure(id, failure);
      done = failedFuture(RoomRegistry.isMoving());
    }
    return done.whenComplete(
        (open, failure) -> {
          if (!directory.held.containsKey(id)) {
            journal.release(id);
          }
          if (failure != null) {
            mesh.clock.after(FOLLOW_UP, this::lookAgain);
          }
          directory.moving.remove(room);
        });
  }

  /** Hands every recorded room to other nodes, while there are any. The stage never fails. */
  public CompletableFuture<Void> handOverAll() {
    Queue<LiveRoom> rooms = new ConcurrentLinkedQueue<>(directory.all());
    return Stages.all(
        IntStream.range(0, MOVES_AT_ONCE).mapToObj(lane -> handOverEach(rooms)).toList());
  }

  private CompletableFuture<Void> handOverEach(Queue<LiveRoom> rooms) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    handOverNext(rooms, over);
    return over;
  }

  private void handOverNext(Queue<LiveRoom> rooms, CompletableFuture<Void> over) {
    LiveRoom room = rooms.poll();
    if (room == null) {
      over.complete(null);
    } else {
      Stages.attempt(() -> move(room, OptionalInt.empty()))
          .whenCompleteAsync((moved, failure) -> handOverNext(rooms, over), host.blocking);
    }
  }

  /** Moves one of this node's rooms, to that node or else to a lightly loaded one. */
  public CompletionStage<Boolean> move(String room, OptionalInt node) {
    return move(directory.room(room), node);
  }

  private CompletionStage<Boolean> move(LiveRoom room, OptionalInt wanted) {
    List<Integer> others =
        staying(mesh.withRole(Conf.Role.GAME)).stream()
            .filter(node -> node != mesh.self && node == wanted.orElse(node))
            .toList();
    if (!room.canMove()) {
      throw new TactusException(409, "unrecorded", "A room that isn't recorded can't move.");
    }
    if (others.isEmpty()) {
      throw new TactusException(409, "no_node", "There is no other game node to take the room.");
    }
    List<Integer> familiar =
        others.stream()
            .filter(capabilities.nodesWith(Capability.KIND, room.kind.name())::contains)
            .toList();
    return placement
        .place(room.kind.name(), familiar.isEmpty() ? others : familiar)
        .thenCompose(node -> transfer(room, node));
  }

  private CompletionStage<Boolean> transfer(LiveRoom room, int node) {
    if (!directory.moving.add(room.id)) {
      throw RoomRegistry.isMoving();
    }
    return room.handOver()
        // The gates must have the room's last pushes before they hear from its new node.
        .thenCompose(suspended -> mesh.settle(mesh.withRole(Conf.Role.GATE)))
        .thenCompose(
            heard -> mesh.ask(node, ADOPT, new Transfer(room.opening.getGameId(), liveness.self)))
        .whenComplete(
            (moved, failure) -> {
              directory.moving.remove(room.id);
              if (failure != null) {
                LOG.warn(
                    "Node {} didn't take room {}: {}",
                    node,
                    room.id,
                    Failures.unwrap(failure).getMessage());
                lookAgain();
              }
            });
  }

  void stop() {
    chore.stop();
  }
}
