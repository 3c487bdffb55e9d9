package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.link.LocalStatus;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.Nodes;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.match.Match;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.recovery.MatchReplay;
import dev.tactus.core.recovery.RestoreFailure;
import dev.tactus.core.recovery.RoomRestorer;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.Suspensions;
import dev.tactus.core.routing.RoomRoutes;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Backoff;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.OwnerTable;
import dev.tactus.spi.cluster.OwnerTable.Owner;
import dev.tactus.spi.cluster.SharedJournal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a claim for each of this node's matches, from its restore to its end or its next owner. */
public final class RoomOwner {
  /** Has a node claim a match. The answer says whether it has, and comes before the replay. */
  static final RpcMethod<Transfer, Boolean> TAKE = RpcMethod.of("take room", Transfer.class);

  /** A node that takes longer to claim a match is passed over. */
  static final Duration TAKE_WAIT = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Duration LONGEST_INPUT_HOLD = Duration.ofMillis(500);

  /** A replay that takes longer is listed as a suspension. */
  private static final Duration SLOW_REPLAY = Duration.ofSeconds(10);

  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(30));

  /**
   * A match on its way to an owner.
   *
   * @param failures the tries in a row to restore the match, on any node
   * @param waitedMillis how long it has been suspended
   * @param isForced whether it has had its wait, after it has harmed a node
   */
  record Transfer(long gameId, Owner from, int failures, long waitedMillis, boolean isForced) {
    static Transfer of(long gameId, Owner from) {
      return new Transfer(gameId, from, 0, 0, false);
    }

    String room() {
      return Long.toUnsignedString(gameId);
    }
  }

  /** A room that runs here, and the nodes that have a route to it. */
  record Hosted(LiveRoom room, Ownership.Claim claim, Set<Integer> senders) {}

  private final Mesh mesh;
  private final Ownership ownership;
  private final RoomRegistry registry;
  private final Playbacks playbacks;
  private final RoomRestorer restorer;
  private final Suspensions suspensions;
  private final Optional<SharedJournal> journal;
  private final Map<String, Hosted> hosted = new ConcurrentHashMap<>();
  private volatile boolean takesRooms;

  public RoomOwner(
      Mesh mesh,
      Ownership ownership,
      RoomRegistry registry,
      Playbacks playbacks,
      RoomRestorer restorer,
      Suspensions suspensions,
      Optional<SharedJournal> journal) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.registry = registry;
    this.playbacks = playbacks;
    this.restorer = restorer;
    this.suspensions = suspensions;
    this.journal = journal;
    registry.listen(this::onStarted);
    mesh.serve(RoomRoutes.FIND, (from, lookup, answer) -> find(lookup, from, answer));
    mesh.answer(TAKE, transfer -> take(transfer, null).claimed());
  }

  /** The node takes rooms from the start of its plugins until it begins to stop. */
  void setTakingRooms(boolean takes) {
    takesRooms = takes;
  }

  boolean isTakingRooms() {
    return takesRooms;
  }

  Hosted require(LiveRoom room) {
    return Optional.ofNullable(hosted.get(room.id())).orElseThrow(Failures::moving);
  }

  /**
   * The inputs that waited out a takeover would take the CPU from rooms that have yet to resume.
   */
  private void find(RoomRoutes.Lookup lookup, int sender, CompletableFuture<Long> answer) {
    Stages.forward(
        Stages.doneOrAfter(restorer.whenResumed(), mesh.clock, LONGEST_INPUT_HOLD)
            .thenApply(resumed -> epochOf(lookup, sender)),
        answer);
  }

  private long epochOf(RoomRoutes.Lookup lookup, int sender) {
    String id = lookup.room();
    Hosted own = hosted.get(id);
    if (suspensions.isLasting(id) || (own != null && own.room().isPaused())) {
      throw Failures.paused();
    }
    if (own == null) {
      if (playbacks.has(id)) {
        return 1;
      }
      boolean isGone = lookup.isNotInJournal() && ownership.find(OwnerTable.MATCH + id).isEmpty();
      throw isGone ? Match.noRoom() : Failures.moving();
    }
    // The sender is noted first, so a move that begins now either tells it or is seen here.
    own.senders().add(sender);
    boolean isOpen = registry.find(id).isPresent();
    if (own.room().isLeaving()
        || own.claim().state() == Ownership.State.LEAVING
        || (own.room().isRecorded() && !own.claim().isHeld())) {
      throw Failures.moving();
    }
    if (!isOpen) {
      throw Match.noRoom();
    }
    return own.room().epoch();
  }

  /** The two steps of taking a match: whether this node has claimed it, and then its restore. */
  record Takeover(CompletionStage<Boolean> claimed, CompletionStage<Void> restored) {}

  /** Throws a 503 if this node can't take the match now. */
  Takeover take(Transfer transfer, @Nullable MatchReplay prepared) {
    if (!takesRooms) {
      throw Failures.stopping();
    }
    return acquire(
        ownership.begin(Keys.match(transfer.gameId())).orElseThrow(Failures::moving),
        transfer,
        claim -> restore(claim, transfer, prepared),
        () -> Optional.ofNullable(prepared).ifPresent(MatchReplay::dispose));
  }

  /** Claims the match, and then does the work, which gives whether the match goes on. */
  private Takeover acquire(
      Ownership.Claim claim,
      Transfer transfer,
      Function<Ownership.Claim, CompletionStage<Boolean>> work,
      Runnable onRefused) {
    CompletableFuture<Void> restored = new CompletableFuture<>();
    CompletionStage<Boolean> claimed =
        claim
            .acquire(transfer.from())
            .thenApply(
                isOwn -> {
                  if (isOwn) {
                    Stages.forward(
                        work.apply(claim)
                            .whenComplete(
                                (goesOn, failure) -> {
                                  if (failure != null) {
                                    onFailed(claim, transfer, Failures.unwrap(failure));
                                  } else if (!goesOn) {
                                    onFinished(claim);
                                  }
                                })
                            .thenRun(() -> {}),
                        restored);
                  } else {
                    onRefused.run();
                    forget(claim);
                    restored.completeExceptionally(Failures.moving());
                  }
                  return isOwn;
                });
    return new Takeover(claimed, restored);
  }

  private CompletionStage<Boolean> restore(
      Ownership.Claim claim, Transfer transfer, @Nullable MatchReplay prepared) {
    String room = transfer.room();
    int from = LocalStatus.serverIdOf(transfer.from().node());
    if (transfer.failures() > 0) {
      suspensions.begin(room, Duration.ofMillis(transfer.waitedMillis()));
    } else if (from != mesh.self) {
      LOG.info("Room {} comes from node {}", room, from);
    }
    Scheduler.Alarm slow =
        mesh.clock.after(
            SLOW_REPLAY,
            () ->
                suspensions.describeIf(
                    () -> claim.state() == Ownership.State.RESTORING,
                    room,
                    "it is being replayed"));
    return restorer
        .restore(
            transfer.gameId(),
            claim.owner().epoch(),
            transfer.from().node(),
            prepared,
            transfer.isForced(),
            () -> claim.state() == Ownership.State.RESTORING)
        .whenComplete((goesOn, failure) -> slow.cancel());
  }

  private void onFailed(Ownership.Claim claim, Transfer transfer, Throwable failure) {
    int failures = transfer.failures() + 1;
    RestoreFailure known =
        failure instanceof RestoreFailure told
            ? told
            : new RestoreFailure(failure.toString(), "", null);
    String cause = String.valueOf(known.getMessage());
    if (takesRooms && (Integer.bitCount(failures) == 1 || known.penalty().isPresent())) {
      LOG.error("Room {} is suspended, and will be tried again: {}", transfer.room(), cause);
    }
    suspensions.onFailure(transfer.room(), known.kind(), cause);
    suspend(claim, failures, known.penalty());
  }

  private void onStarted(LiveRoom room) {
    String key = Keys.match(room.opening.getGameId());
    Ownership.Claim claim = ownership.find(key).or(() -> ownership.begin(key)).orElseThrow();
    Hosted own = new Hosted(room, claim, new ConcurrentSkipListSet<>());
    claim.grant(room.epoch());
    hosted.put(room.id(), own);
    if (!claim.moveTo(Ownership.State.LIVE)) {
      room.evict();
    }
    suspensions.end(room.id(), false);
    room.whenStopped().thenAccept(stop -> onStopped(own, stop));
  }

  private void onStopped(Hosted own, LiveRoom.Stop stop) {
    hosted.remove(own.room().id(), own);
    if (stop == LiveRoom.Stop.FINISHED) {
      onFinished(own.claim());
    } else if (stop == LiveRoom.Stop.TAKEN) {
      forget(own.claim());
    } else if (own.claim().state() == Ownership.State.LEAVING
        || own.claim().state() == Ownership.State.SUSPENDED) {
      return; // The move goes on from here, or has failed already.

    } else {
      suspend(own.claim());
    }
    announce(own, null);
  }

  /** Tells the nodes that send to a room that it has left, and for which node if that is known. */
  void announce(Hosted own, @Nullable Integer next) {
    own.senders()
        .forEach(
            node -> mesh.tell(node, RoomRoutes.MOVED, new RoomRoutes.Moved(own.room().id(), next)));
  }

  /** A shared journal has deleted the key with the record's end. */
  private void onFinished(Ownership.Claim claim) {
    claim.moveTo(Ownership.State.LEAVING);
    suspensions.end(roomOf(claim), true);
    if (journal.isPresent()) {
      forget(claim);
    } else {
      claim.release();
    }
  }

  /** Ends the claim on a match that is no longer this node's. */
  void forget(Ownership.Claim claim) {
    journal.ifPresent(shared -> shared.release(Keys.gameIdOf(claim.key)));
    claim.end();
    suspensions.end(roomOf(claim), false);
  }

  private static String roomOf(Ownership.Claim claim) {
    return Long.toUnsignedString(Keys.gameIdOf(claim.key));
  }

  /** Restores a match that has stopped here and found no other owner. */
  void suspend(Ownership.Claim claim) {
    suspend(claim, 1, Optional.empty());
  }

  /**
   * Tries a match again after a pause: here the first time, and then at another node if there is
   * one.
   */
  private void suspend(Ownership.Claim claim, int failures, Optional<Duration> penalty) {
    if (!claim.moveTo(Ownership.State.SUSPENDED)) {
      forget(claim);
      retakeIfOwn(claim.key);
      return;
    }
    String room = roomOf(claim);
    suspensions
        .awaitAttempt(room, penalty.orElse(BACKOFF.pauseAfter(failures)))
        .thenAccept(
            order -> {
              Transfer transfer =
                  new Transfer(
                      Keys.gameIdOf(claim.key),
                      claim.owner(),
                      failures,
                      suspensions.timeOf(room).toMillis(),
                      order.isForced() || penalty.isPresent());
              String reason = order.closeReason();
              (order.isForced() || reason != null
                      ? completedFuture(false)
                      : offerElsewhere(transfer))
                  .thenAccept(
                      isTaken -> {
                        if (isTaken) {
                          forget(claim);
                        } else if (takesRooms) {
                          acquire(
                              claim,
                              transfer,
                              own ->
                                  reason == null
                                      ? restore(own, transfer, null)
                                      : restorer
                                          .close(transfer.gameId(), reason)
                                          .thenApply(closed -> false),
                              () -> {});
                        }
                      });
            });
  }

  /**
   * A room that opens while this node joins afresh is recorded under its new name, which no
   * failover covers.
   */
  private void retakeIfOwn(String key) {
    Consumer<Owner> retake = own -> take(new Transfer(Keys.gameIdOf(key), own, 1, 0, false), null);
    ownership.lease.whenHeld(
        () ->
            ownership
                .awaitOwnerOf(key)
                .thenAccept(owner -> owner.filter(ownership::isOwn).ifPresent(retake)));
  }

  private CompletionStage<Boolean> offerElsewhere(Transfer transfer) {
    List<Integer> others = mesh.nodes.otherGameNodes();
    return transfer.failures() == 1 || others.isEmpty()
        ? completedFuture(false)
        : mesh.askQuickly(
                Nodes.pick(others, transfer.gameId() + transfer.failures()),
                TAKE,
                transfer,
                TAKE_WAIT)
            .exceptionally(unknown -> false);
  }

  /** Stops all rooms, since their claims have gone with the lease. */
  CompletionStage<?> evictAll() {
    return Stages.all(hosted.values().stream().map(own -> own.room().evict()).toList());
  }
}
