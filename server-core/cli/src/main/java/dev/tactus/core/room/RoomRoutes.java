package dev.tactus.core.room;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.match.Match;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.value.RawData;
import java.security.MessageDigest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The service that answers the routes of type 1002, by handing each to its lobby or playback. */
final class RoomRoutes implements Service {
  record Wanted(
      @Nullable String kind,
      RawData options,
      RawData join,
      @JsonProperty("private") boolean isPrivate) {}

  record Named(@Nullable String room, @Nullable String code, RawData join, boolean spectate) {
    /** The id of the room, which a code also names. */
    String roomToJoin() {
      if (room != null) {
        return room;
      }
      if (code == null) {
        throw roomIsMissing();
      }
      return RoomCodes.roomOf(code);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Joined(String room, @Nullable String code) {}

  private final RoomHost host;

  private final RoomRegistry directory;
  private final Playbacks playbacks;

  RoomRoutes(RoomHost host, ServiceCell cell) {
    this.host = host;
    this.directory = host.directory;
    this.playbacks = host.playbacks;
    RouteTable routes = host.routes;
    routes.add(
        cell, Protocol.ROOMS, Protocol.JOIN_OR_CREATE, true, Wanted.class, this::joinOrCreate);
    routes.add(cell, Protocol.ROOMS, Protocol.CREATE, true, Wanted.class, this::create);
    routes.add(cell, Protocol.ROOMS, Protocol.JOIN, true, Named.class, this::join);
    routes.add(cell, Protocol.ROOMS, Protocol.LEAVE, true, Named.class, this::leave);
    routes.add(cell, Protocol.ROOMS, Protocol.LIST, true, Wanted.class, this::list);
    routes.add(cell, Protocol.ROOMS, Protocol.CONTROL, true, Playback.Control.class, this::control);
  }

  private void joinOrCreate(ClientRequest<Wanted> request) {
    Wanted wanted = request.data();
    Lobby lobby = directory.lobby(wanted.kind());
    Lobby.Guest guest = guest(request, wanted.join(), true);
    request.failWith(lobby.ask(request.key(), () -> lobby.joinOrCreate(guest, wanted.options())));
  }

  private void create(ClientRequest<Wanted> request) {
    Wanted wanted = request.data();
    Lobby lobby = directory.lobby(wanted.kind());
    Lobby.Guest guest = guest(request, wanted.join(), true);
    String key = request.key().map(own -> "request:" + own).orElse("");
    request.failWith(
        lobby.ask(
            request.key(),
            () -> lobby.createAndJoin(guest, wanted.options(), wanted.isPrivate(), key)));
  }

  private void join(ClientRequest<Named> request) {
    Named named = request.data();
    String code = named.code();
    String id = named.roomToJoin();
    if (Playbacks.isOne(named.room())) {
      playbacks
          .toJoin(id, request.player())
          .join(request, () -> request.reply(new Joined(id, null)));
      return;
    }
    LiveRoom room = directory.room(id);
    boolean hasCode =
        code != null
            && MessageDigest.isEqual(
                code.getBytes(UTF_8), room.opening.getCodeBytes().toByteArray());
    if (named.room() == null && !hasCode) {
      throw Match.noRoom();
    }
    Lobby.Guest guest = guest(request, named.join(), false);
    request.failWith(
        join(request, room, lobby -> lobby.join(guest, room, hasCode, named.spectate())));
  }

  /**
   * A room that goes on in a new build changes its lobby, perhaps while the guest is on the way.
   */
  private static CompletionStage<Void> join(
      ClientRequest<?> request, LiveRoom room, Function<Lobby, CompletionStage<Void>> entry) {
    Lobby lobby = room.lobby;
    return lobby.ask(
        request.key(),
        () -> lobby.equals(room.lobby) ? entry.apply(lobby) : join(request, room, entry));
  }

  private static Lobby.Guest guest(ClientRequest<?> request, RawData join, boolean getsCode) {
    return new Lobby.Guest(
        request.player(),
        join,
        room -> request.reply(new Joined(room.id, getsCode ? room.code().orElse(null) : null)));
  }

  private void leave(ClientRequest<Named> request) {
    String id = request.data().room();
    if (id != null && Playbacks.isOne(id)) {
      playbacks
          .find(id, request.player())
          .leave(request, () -> request.reply(new Joined(id, null)));
      return;
    }
    LiveRoom room = id == null ? directory.seatOf(request.player(), null) : directory.room(id);
    if (!directory.roomsOf(request.player()).contains(room.id)) {
      throw Match.noSeat();
    }
    CompletableFuture<Void> left = new CompletableFuture<>();
    request.failWith(left);
    room.doorman.leave(
        request.player(), InputSender.of(left, () -> request.reply(new Joined(room.id, null))));
  }

  private void control(ClientRequest<Playback.Control> request) {
    String id = request.data().room();
    if (id == null) {
      throw roomIsMissing();
    }
    playbacks.find(id, request.player()).control(request);
  }

  static TactusException roomIsMissing() {
    return new TactusException(400, "bad_data", "data.room is missing.");
  }

  private void list(ClientRequest<Wanted> request) {
    request.replyWith(host.venue.list(RoomRegistry.requireNamed(request.data().kind())));
  }
}
