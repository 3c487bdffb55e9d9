package dev.tactus.core.failover;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.recovery.MatchReplay;
import dev.tactus.core.recovery.RoomRestorer;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.routing.Placement;
import dev.tactus.core.routing.RoomRoutes;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.KeyedQueue;
import dev.tactus.core.service.Stages;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves rooms to other nodes on purpose. The target replays a match while it still runs here, so
 * the room pauses only for the steps that it has made since.
 */
public final class RoomMover {
  private static final RpcMethod<Long, Boolean> PREPARE = RpcMethod.of("prepare room", Long.class);

  /** The answer comes when the room plays again. */
  private static final RpcMethod<RoomOwner.Transfer, Boolean> COMMIT =
      RpcMethod.of("commit room", RoomOwner.Transfer.class);

  private static final Duration REPLAY_LIMIT = Duration.ofMinutes(2);

  /** After this the room goes on here, unless the target has claimed it. */
  private static final Duration COMMIT_WAIT = Duration.ofSeconds(5);

  /** The room plays on meanwhile. A gate that takes longer may have inputs refused. */
  private static final Duration HOLD_WAIT = Duration.ofSeconds(5);

  private static final Duration SILENT_HOLD_WAIT = Duration.ofSeconds(1);
  private static final Duration PREPARED_LIFETIME = Duration.ofSeconds(30);

  /** Replays take CPU from the rooms that play, so only a few rooms move at a time. */
  private static final int MOVES_AT_ONCE = 2;

  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  private final Mesh mesh;
  private final RoomOwner owner;
  private final RoomRegistry registry;
  private final RoomRestorer restorer;
  private final Placement placement;
  private final Function<Collection<Player>, Set<Integer>> gatesOf;
  private final Map<Long, MatchReplay> prepared = new ConcurrentHashMap<>();

  public RoomMover(
      Mesh mesh,
      RoomOwner owner,
      RoomRegistry registry,
      RoomRestorer restorer,
      Placement placement,
      Function<Collection<Player>, Set<Integer>> gatesOf) {
    this.mesh = mesh;
    this.owner = owner;
    this.registry = registry;
    this.restorer = restorer;
    this.placement = placement;
    this.gatesOf = gatesOf;
    mesh.answer(PREPARE, gameId -> explained(prepare(gameId)));
    mesh.answer(COMMIT, transfer -> explained(commit(transfer)));
  }

  /** A record that can't be read is no bug of this node's, and the source should hear the cause. */
  private static CompletionStage<Boolean> explained(CompletionStage<Boolean> replay) {
    return replay.exceptionallyCompose(
        failure ->
            failedFuture(
                Failures.unwrap(failure) instanceof IOException cause
                    ? new TactusException(503, "unavailable", String.valueOf(cause.getMessage()))
                    : failure));
  }

  /** Moves every recorded room that another node will take. The stage never fails. */
  public CompletableFuture<Void> moveAll() {
    // Rooms that were placed here before the others heard of the drain may still arrive.
    return moveOpenRooms()
        .thenCompose(moved -> mesh.flush(mesh.nodes.linked()))
        .thenCompose(heard -> moveOpenRooms());
  }

  private CompletableFuture<Void> moveOpenRooms() {
    KeyedQueue<Integer> lanes = new KeyedQueue<>();
    List<LiveRoom> rooms =
        mesh.nodes.otherGameNodes().isEmpty()
            ? List.of()
            : registry.all().stream().filter(LiveRoom::isRecorded).toList();
    List<CompletionStage<Void>> moves = new ArrayList<>();
    for (LiveRoom room : rooms) {
      // The first room goes alone, since its move is slow if the target has yet to load its code.
      moves.add(
          lanes.add(moves.isEmpty() ? null : moves.size() % MOVES_AT_ONCE, () -> tryToMove(room)));
    }
    return Stages.all(moves);
  }

  /** It begins from the timer, so that a run of refusals can't overflow the stack. */
  private CompletionStage<Void> tryToMove(LiveRoom room) {
    return Stages.after(mesh.clock, Duration.ZERO)
        .thenCompose(turn -> move(room, OptionalInt.empty()))
        .exceptionally(stays -> null);
  }

  /** Moves a room to that node, or else to a lightly loaded one. Throws if it can't be moved. */
  public CompletionStage<Void> move(LiveRoom room, OptionalInt wanted) {
    if (!room.isRecorded()) {
      throw new TactusException(409, "unrecorded", "A room that isn't recorded can't move.");
    }
    if (wanted.isPresent() && !mesh.nodes.otherGameNodes().contains(wanted.getAsInt())) {
      throw Placement.noNode();
    }
    RoomOwner.Hosted own = owner.require(room);
    return (wanted.isPresent()
            ? completedFuture(wanted.getAsInt())
            : placement.placeMoving(room.kind().name()))
        .thenCompose(node -> moveTo(node, own));
  }

  private CompletionStage<Void> moveTo(int node, RoomOwner.Hosted own) {
    return mesh.ask(node, PREPARE, own.room().opening.getGameId(), REPLAY_LIMIT)
        .thenCompose(replayed -> handOver(own, node))
        .whenComplete(
            (moved, failure) -> {
              if (failure != null) {
                String cause = Failures.unwrap(failure).getMessage();
                LOG.warn("Node {} didn't take room {}: {}", node, own.room().id(), cause);
              }
            });
  }

  private CompletionStage<Void> handOver(RoomOwner.Hosted own, int node) {
    LiveRoom room = own.room();
    if (!own.claim().moveFrom(Ownership.State.LIVE, Ownership.State.LEAVING)) {
      return room.whenStopped().thenRun(() -> {});
    }
    return room.handOver(
            () -> {
              own.senders().addAll(gatesOf.apply(room.viewers().everyone()));
              return Stages.all(own.senders().stream().map(sender -> hold(sender, room)).toList());
            })
        .thenCompose(
            stop -> stop == LiveRoom.Stop.SUSPENDED ? transfer(own, node) : completedFuture(null));
  }

  /** A sender that has been silent gets less time, or it would hold up each room's move. */
  private CompletionStage<Boolean> hold(int sender, LiveRoom room) {
    Duration wait = mesh.nodes.isSlow(sender) ? SILENT_HOLD_WAIT : HOLD_WAIT;
    return mesh.askQuickly(sender, RoomRoutes.HOLD, room.id(), wait).exceptionally(silent -> false);
  }

  private CompletionStage<Void> transfer(RoomOwner.Hosted own, int node) {
    RoomOwner.Transfer transfer =
        RoomOwner.Transfer.of(own.room().opening.getGameId(), own.claim().owner());
    // The gates must have the room's last pushes before they hear from its new node.
    return mesh.flush(own.senders())
        .thenCompose(heard -> mesh.askQuickly(node, COMMIT, transfer, COMMIT_WAIT))
        .whenComplete(
            (moved, failure) -> {
              if (failure == null) {
                owner.forget(own.claim());
              } else {
                owner.suspend(own.claim());
              }
              owner.announce(own, failure == null ? node : null);
            })
        .thenRun(() -> {});
  }

  private CompletionStage<Boolean> prepare(long gameId) {
    if (!owner.isTakingRooms()) {
      throw Failures.stopping();
    }
    return restorer
        .prepare(gameId)
        .thenApply(
            replay -> {
              Optional.ofNullable(prepared.put(gameId, replay)).ifPresent(MatchReplay::dispose);
              mesh.clock.after(
                  PREPARED_LIFETIME,
                  () -> {
                    if (prepared.remove(gameId, replay)) {
                      replay.dispose();
                    }
                  });
              return true;
            });
  }

  private CompletionStage<Boolean> commit(RoomOwner.Transfer transfer) {
    MatchReplay replay = prepared.remove(transfer.gameId());
    try {
      return owner.take(transfer, replay).restored().thenApply(open -> true);
    } catch (TactusException refused) {
      Optional.ofNullable(replay).ifPresent(MatchReplay::dispose);
      throw refused;
    }
  }
}
