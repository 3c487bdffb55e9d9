package dev.tactus.core.presence;

import dev.tactus.api.NodeInfo;
import dev.tactus.api.Player;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.link.WireValues;
import dev.tactus.core.packet.Places;
import dev.tactus.core.packet.Push;
import dev.tactus.core.packet.SeatChange;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.room.Joinable;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.SeatDirectory;
import dev.tactus.core.service.Failures;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.PushTarget;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.StateHead;
import dev.tactus.core.state.PushSender;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Tells players' gates of their places in this node's rooms, and sends them the rooms' pushes. */
public final class ClusterSeats implements SeatDirectory {
  private final Mesh mesh;
  private final FollowedPlayers players;

  public ClusterSeats(Mesh mesh, FollowedPlayers players) {
    this.mesh = mesh;
    this.players = players;
  }

  @Override
  public CompletionStage<?> expect(Player player, RoomInfo room, boolean isSeat) {
    return players.hold(player, Subscribers.place(room, isSeat));
  }

  @Override
  public void release(Player player, RoomInfo room, boolean isSeat, boolean goesOn) {
    players.release(player, Subscribers.place(room, isSeat), goesOn);
  }

  @Override
  public void onEntered(Player player, Joinable room, boolean isSeat) {
    tell(
        player,
        room,
        SeatChange.newBuilder().setIsSeat(isSeat).setRoomInfo(Subscribers.textOf(room.info())));
  }

  @Override
  public void onLeft(Player player, Joinable room) {
    tell(player, room, SeatChange.newBuilder().setHasEnded(true));
  }

  private void tell(Player player, Joinable room, SeatChange.Builder change) {
    FollowedPlayers.RemoteSession session = players.find(player);
    if (session != null) {
      mesh.tell(
          session.gate(),
          GateRooms.SEAT,
          change.setPlayer(player.id()).setRoom(room.id()).setEpoch(room.epoch()).build());
    }
  }

  @Override
  public PushSender senderOf(Joinable room) {
    return new Batch(room);
  }

  /** Serves what gates ask about their players' places. */
  public void serve(RoomRegistry registry) {
    mesh.watch(
        new Mesh.Watcher() {
          /**
           * The last link may have taken a state with it, and no patch need follow to show that.
           */
          @Override
          public void onUp(NodeInfo gate) {
            for (FollowedPlayers.RemoteSession session : players.sessionsAt(gate.id())) {
              registry
                  .placesOf(session.player())
                  .forEach(place -> place.room().resendState(session.player()));
            }
          }
        });
    mesh.on(
        GateRooms.RESEND,
        (gate, missed) ->
            registry
                .placeOf(new Player(missed.getPlayer()), missed.getRoom())
                .ifPresent(place -> place.room().resendState(new Player(missed.getPlayer()))));
    InputRelay.serve(mesh, registry);
    mesh.serve(
        GateRooms.VERIFY,
        (gate, asked, answer) -> {
          if (registry.find(asked.getRoom()).filter(LiveRoom::isLeaving).isPresent()) {
            throw Failures.moving();
          }
          answer.complete(
              asked.toBuilder()
                  .clearPlaces()
                  .addAllPlaces(
                      asked.getPlacesList().stream()
                          .map(place -> verify(registry, asked, place))
                          .toList())
                  .build());
        });
  }

  private SeatChange verify(RoomRegistry registry, Places asked, SeatChange claimed) {
    Player player = new Player(claimed.getPlayer());
    Optional<RoomRegistry.Place> place = registry.placeOf(player, asked.getRoom());
    Optional<LiveRoom> room = registry.find(asked.getRoom());
    if (place.isPresent()) {
      return claimed.toBuilder().setIsSeat(place.get().isSeat()).build();
    }
    if (room.isPresent() && !claimed.getIsSeat() && claimed.getEpoch() < room.get().epoch()) {
      // Spectators aren't in the record, so a room that has moved hears of them only from their
      // gates.
      registry.expecting(player, room.get(), false, () -> room.get().spectateAgain(player));
      return claimed;
    }
    if (room.isEmpty() && !Playbacks.isOne(asked.getRoom())) {
      throw Failures.moving();
    }
    players.unsubscribe(
        player, Subscribers.place(Subscribers.infoOf(claimed.getRoomInfo()), claimed.getIsSeat()));
    return claimed.toBuilder().setHasEnded(true).build();
  }

  /** Gathers one room's pushes, so that each crosses to each gate once. Used on the room's turn. */
  private final class Batch implements PushSender {
    private record Key(int gate, PushMessage push) {}

    private final Joinable room;
    private final Map<Key, Push.Builder> gathered = new LinkedHashMap<>(2);

    Batch(Joinable room) {
      this.room = room;
    }

    @Override
    public void push(PushTarget to, PushMessage push, boolean isTransient) {
      long attachment = to.attachment();
      if (!isTransient) {
        add(to, push);
      } else if (attachment != PushTarget.AWAY && isKeepingUp(to)) {
        add(to, push).addAttachments(attachment);
      }
    }

    @Override
    public boolean isKeepingUp(PushTarget to) {
      return mesh.nodes.isClear(gateOf(to));
    }

    @Override
    public boolean pushState(PushTarget to, long attachment, PushMessage push, StateHead head) {
      boolean isClear = attachment != PushTarget.AWAY && isKeepingUp(to);
      if (isClear) {
        add(to, push)
            .addAttachments(attachment)
            .addMarks(WireValues.of(head))
            .setBaseline(head.baseline())
            .setVersion(head.version());
      }
      return isClear;
    }

    private int gateOf(PushTarget to) {
      return ((FollowedPlayers.RemoteSession) to).gate();
    }

    private Push.Builder add(PushTarget to, PushMessage push) {
      return gathered
          .computeIfAbsent(
              new Key(gateOf(to), push),
              first -> WireValues.of(push).setRoom(room.id()).setEpoch(room.epoch()))
          .addPlayers(to.player().id());
    }

    @Override
    public void flush() {
      gathered.forEach(
          (key, push) ->
              mesh.tell(
                  key.gate(),
                  push.getAttachmentsCount() == 0 ? GateRooms.RELIABLE : GateRooms.TRANSIENT,
                  push.build()));
      gathered.clear();
    }
  }
}
