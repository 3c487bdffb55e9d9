package dev.tactus.core.presence;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.RpcMethod;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.match.Match;
import dev.tactus.core.ownership.Keys;
import dev.tactus.core.ownership.Ownership;
import dev.tactus.core.packet.Places;
import dev.tactus.core.packet.Push;
import dev.tactus.core.packet.SeatChange;
import dev.tactus.core.room.PausedRooms;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.routing.KeyRoute;
import dev.tactus.core.routing.RequestRelay;
import dev.tactus.core.routing.RoomRequestRouter;
import dev.tactus.core.routing.RoomRoutes;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.NumberedInputs;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.RoomRouter;
import dev.tactus.core.session.Route;
import dev.tactus.core.session.Session;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.RawData;
import dev.tactus.spi.cluster.OwnerTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which rooms a gate's players are in. It sends their inputs along the rooms' routes, and hands
 * them the rooms' pushes. A route's lock may be held when that of the places is taken, and never
 * the other way.
 */
public final class GateRooms implements RoomRouter, RoomRequestRouter.Seating, RoomRoutes.Listener {
  static final RpcMethod<SeatChange, Boolean> SEAT = RpcMethod.reliable("seat", SeatChange.class);
  static final RpcMethod<Push, Boolean> RELIABLE = RpcMethod.reliable("room push", Push.class);
  static final RpcMethod<Push, Boolean> TRANSIENT = RpcMethod.of("room frame", Push.class);
  static final RpcMethod<SeatChange, Boolean> RESEND =
      RpcMethod.of("resend state", SeatChange.class);
  static final RpcMethod<Places, Places> VERIFY =
      RpcMethod.of("verify places", Places.class, Places.class);

  /**
   * How long a login waits to learn which of the player's places still hold. The rest are listed.
   */
  private static final Duration VERIFY_WAIT = Duration.ofMillis(500);

  /**
   * A client that has missed a state is given this long to catch up, before it gets a whole one.
   */
  private static final Duration RESEND_DELAY = Duration.ofMillis(100);

  private final Mesh mesh;
  private final Ownership ownership;
  private final RoomRoutes routes;

  private final GateSessions local;
  private final InputRelay inputs;
  private final Route<RawData> intoRoom;

  private final GatePlaces known;

  public GateRooms(
      Mesh mesh, Ownership ownership, RoomRoutes routes, RequestRelay relay, GateSessions local) {
    this.mesh = mesh;
    this.ownership = ownership;
    this.routes = routes;
    this.local = local;
    this.known = new GatePlaces(mesh.clock);
    this.inputs = new InputRelay(mesh, routes);
    // Only the room's own node can tell "no seat" from "no such room".
    this.intoRoom =
        relay.route(
            Protocol.IN_ROOM,
            0,
            true,
            request ->
                relay.forwardToRoom(
                    request.room() != null ? request.room() : onlySeatOf(request.player()),
                    request));
    mesh.on(SEAT, this::onSeatChange);
    mesh.on(RELIABLE, this::deliver);
    mesh.on(TRANSIENT, this::deliver);

    routes.listen(this);
  }

  @Override
  public List<RoomInfo> describeRoomsOf(Player player) {
    List<GateMember> listed = known.of(player).stream().filter(place -> place.isListed).toList();
    listed.forEach(place -> place.wasListed = true);
    return listed.stream().map(place -> place.info).toList();
  }

  @Override
  public void onResultSent(Player player, String room) {
    for (GateMember place : known.of(player)) {
      if (place.room.equals(room)) {
        place.isListed = false;
        place.wasListed = false;
      }
    }
  }

  @Override
  public Route<RawData> routeInto(Player player, @Nullable String room) {
    return intoRoom;
  }

  @Override
  public void onInputs(Player player, NumberedInputs run) {
    known.find(player, run.room()).ifPresent(place -> inputs.sendInputs(place, run));
  }

  @Override
  public void onAcknowledged(Player player, String room, long version) {
    known.find(player, room).ifPresent(place -> inputs.sendAcknowledgement(place, version));
  }

  @Override
  public String onlySeatOf(Player player) {
    String found = null;
    for (GateMember place : known.of(player)) {
      if (place.isSeat && place.isListed) {
        if (found != null) {
          throw RoomRegistry.whichRoom();
        }
        found = place.room;
      }
    }
    if (found == null) {
      throw Match.noSeat();
    }
    return found;
  }

  @Override
  public List<String> seatsOf(Player player) {
    return known.of(player).stream()
        .filter(place -> place.isSeat && place.isListed)
        .map(place -> place.room)
        .toList();
  }

  @Override
  public CompletionStage<Set<Integer>> nodesOf(Player player) {
    List<GateMember> seats = known.of(player).stream().filter(place -> place.isSeat).toList();
    return awaitBriefly(
            seats.stream()
                .filter(seat -> routes.targetOf(seat.room).isEmpty())
                .<CompletionStage<?>>map(seat -> verify(seat, true))
                .toList())
        .thenApply(
            found ->
                seats.stream()
                    .flatMap(seat -> routes.targetOf(seat.room).stream())
                    .map(KeyRoute.Target::node)
                    .collect(Collectors.toCollection(TreeSet::new)));
  }

  @Override
  public CompletionStage<?> learnPlace(Player player, String room) {
    if (known.find(player, room).isPresent()) {
      return completedFuture(null);
    }
    return ownership
        .untilAnswered(() -> ownership.table.subscribers(Keys.player(player)))
        .thenAccept(
            names -> {
              for (Subscribers.Place place : Subscribers.placesAmong(names.keySet())) {
                if (place.room().room().equals(room) && local.entries.containsKey(player)) {
                  verify(known.add(player, place.room(), place.isSeat()), true);
                }
              }
            });
  }

  private CompletionStage<Void> awaitBriefly(List<CompletionStage<?>> checks) {
    return Stages.doneOrAfter(Stages.all(checks), mesh.clock, VERIFY_WAIT);
  }

  /** Takes the places that the table has for a player who is logging in, and asks their rooms. */
  CompletionStage<?> expect(Player player, List<Subscribers.Place> places) {
    places.forEach(place -> known.add(player, place.room(), place.isSeat()));
    return awaitBriefly(
        known.of(player).stream().<CompletionStage<?>>map(place -> verify(place, false)).toList());
  }

  /** Asks again once the rooms know of this gate, since until then they have told the last one. */
  void confirm(Player player) {
    known.of(player).forEach(place -> verify(place, true));
  }

  private CompletionStage<?> verify(GateMember place, boolean isFinal) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    routes.send(
        place.room,
        new KeyRoute.Delivery(
            mesh.clock.nanos() + VERIFY_WAIT.toNanos(),
            false,
            to ->
                verify(place.room, List.of(place), to.node(), isFinal)
                    .thenRun(() -> over.complete(null)),
            failure -> over.complete(null)));
    return over;
  }

  private CompletionStage<?> verify(
      String room, List<GateMember> places, int node, boolean mayBeFinal) {
    Places.Builder asked = Places.newBuilder().setRoom(room);
    List<Boolean> isFinal = new ArrayList<>();
    for (GateMember place : places) {
      local.addFollower(place.player, node);
      isFinal.add(mayBeFinal && local.sessions.find(place.player) != null);
      asked.addPlaces(
          SeatChange.newBuilder()
              .setPlayer(place.player.id())
              .setIsSeat(place.isSeat)
              .setRoomInfo(Subscribers.textOf(place.info))
              .setEpoch(place.epoch));
    }
    List<Long> changes = places.stream().map(place -> place.changes).toList();
    CompletableFuture<Places> answer = new CompletableFuture<>();
    CompletionStage<?> done =
        answer.thenAccept(
            answered -> {
              for (int i = 0; i < places.size(); i++) {
                // What the room has said by itself since the question is newer than this answer.
                if (places.get(i).changes == changes.get(i)) {
                  onVerified(places.get(i), answered.getPlaces(i), isFinal.get(i));
                }
              }
            });
    mesh.ask(node, VERIFY, asked.build(), answer, TimerQueue.NEVER);
    return done;
  }

  private void onVerified(GateMember place, SeatChange truth, boolean isFinal) {
    if (truth.getHasEnded() && isFinal) {
      lose(place);
    } else {
      place.isListed = !truth.getHasEnded();
      place.isSeat = truth.getIsSeat();
    }
  }

  /** The place is gone, and nobody has told the player. */
  private void lose(GateMember place) {
    Session session = local.sessions.find(place.player);
    if (known.remove(place) && (place.isListed || place.wasListed) && session != null) {
      session.push(Viewers.closedPush(place.room, "lost", ByteString.EMPTY, false));
    }
  }

  private void onSeatChange(int node, SeatChange change) {
    Player player = new Player(change.getPlayer());

    if (change.getEpoch() < known.epochOf(change.getRoom())) {
      return;
    }
    if (change.getHasEnded()) {
      known.find(player, change.getRoom()).ifPresent(known::remove);
    } else if (local.entries.containsKey(player)) {
      // That node may have asked to follow the player before this session began.
      local.addFollower(player, node);
      known
          .add(player, Subscribers.infoOf(change.getRoomInfo()), change.getIsSeat())
          .onConfirmed(change.getEpoch());
      known.noteEpoch(change.getRoom(), change.getEpoch());
      routes.onSeen(change.getRoom(), node, change.getEpoch());
    }
  }

  void forget(Player player) {
    known.of(player).forEach(known::remove);
  }

  @Override
  public boolean isWanted(String room) {
    return known.hasAnyIn(room);
  }

  /**
   * The room may have moved, or its link may have been down, so all that was missed is made up for.
   */
  @Override
  public void onFound(String room, KeyRoute.Target target) {
    known.noteEpoch(room, target.instance());
    tellPause(room, false);
    List<GateMember> unsure =
        known.in(room).stream()
            .filter(place -> !place.takeConfirmation(target.instance()))
            .toList();
    if (!unsure.isEmpty()) {
      verify(room, unsure, target.node(), true);
      unsure.forEach(place -> askForState(target.node(), place));
    }
  }

  @Override
  public void onGone(String room) {
    for (GateMember place : known.in(room)) {
      lose(place);
      ownership.untilAnswered(
          () ->
              ownership.table.unsubscribe(
                  Keys.player(place.player),
                  Subscribers.place(place.info, place.isSeat),
                  OwnerTable.LATEST));
    }
  }

  @Override
  public void onUnreachable(String room) {
    tellPause(room, true);
  }

  private void tellPause(String room, boolean isPaused) {
    for (GateMember place : known.in(room)) {
      Session session = local.sessions.find(place.player);
      if (session != null && place.isListed && place.notePause(isPaused, session)) {
        session.push(PausedRooms.pushOf(room, isPaused));
      }
    }
  }

  private void askForState(int node, GateMember place) {
    mesh.tell(
        node,
        RESEND,
        SeatChange.newBuilder().setPlayer(place.player.id()).setRoom(place.room).build());
  }

  private void deliver(int node, Push push) {

    if (push.getEpoch() < known.epochOf(push.getRoom())) {
      // The room's last node was cut off when it moved, and later pushes have passed this one.
      if (push.getAttachmentsCount() == 0) {
        push.getPlayersList()
            .forEach(id -> mesh.tell(mesh.self, GateDirectory.RESYNC, new Player(id)));
      }
      return;
    }
    PushMessage message = WireValues.messageOf(push);
    for (int i = 0; i < push.getPlayersCount(); i++) {
      Player player = new Player(push.getPlayers(i));
      Session session = local.sessions.find(player);
      GateMember place = known.find(player, push.getRoom()).orElse(null);
      if (session == null) {
        continue;
      }
      if (push.getAttachmentsCount() == 0) {
        // The room may go on at another node, which doesn't know that this has been said.
        if (place != null
            && message.type() == Protocol.ROOMS
            && message.action() == Protocol.PAUSED) {
          place.notePause(PausedRooms.isPause(message), session);
        }
        session.push(message);
      } else if (push.getVersion() == 0) {
        session.pushTransient(message, push.getAttachments(i));
      } else if (place != null
          && place.showState(
              session,
              message,
              WireValues.headOf(push, i),
              push.getEpoch(),
              push.getAttachments(i))) {
        mesh.clock.after(RESEND_DELAY, () -> askForState(node, place));
      }
    }
  }
}
