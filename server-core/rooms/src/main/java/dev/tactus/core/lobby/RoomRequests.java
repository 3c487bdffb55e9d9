package dev.tactus.core.lobby;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Rooms;
import dev.tactus.api.service.Service;
import dev.tactus.core.match.Match;
import dev.tactus.core.playback.Playback;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.session.ClientRequest;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.RouteTable;
import dev.tactus.core.value.RawData;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The service that answers the routes of type 1002, by handing each to its lobby or playback. */
public final class RoomRequests implements Service {
  public record Wanted(
      @Nullable String kind,
      RawData options,
      RawData join,
      @JsonProperty("private") boolean isPrivate) {}

  public record Named(
      @Nullable String room, @Nullable String code, RawData join, boolean spectate) {
    /** The id of the room, which a code also names. */
    public String roomToJoin() {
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
  private record Joined(@JsonUnwrapped RoomInfo info, @Nullable String code) {}

  private record Left(String room) {}

  public record Listed(List<Rooms.Listing> rooms) {}

  private final Lobbies lobbies;
  private final RoomRegistry registry;
  private final Playbacks playbacks;

  /** {@code lister} gives a kind's public rooms on all nodes. */
  public RoomRequests(
      ServiceCell cell,
      RouteTable routes,
      Lobbies lobbies,
      RoomRegistry registry,
      Playbacks playbacks,
      Function<String, CompletionStage<List<Rooms.Listing>>> lister) {
    this.lobbies = lobbies;
    this.registry = registry;
    this.playbacks = playbacks;
    routes.add(
        cell, Protocol.ROOMS, Protocol.JOIN_OR_CREATE, true, Wanted.class, this::joinOrCreate);
    routes.add(cell, Protocol.ROOMS, Protocol.CREATE, true, Wanted.class, this::create);
    routes.add(cell, Protocol.ROOMS, Protocol.JOIN, true, Named.class, this::join);
    routes.add(cell, Protocol.ROOMS, Protocol.LEAVE, true, Named.class, this::leave);
    routes.add(
        cell,
        Protocol.ROOMS,
        Protocol.LIST,
        true,
        Wanted.class,
        request ->
            request.replyWith(
                lister.apply(Lobbies.requireNamed(request.data().kind())).thenApply(Listed::new)));
    routes.add(cell, Protocol.ROOMS, Protocol.CONTROL, true, Playback.Control.class, this::control);
  }

  /** The key of the room that a request with this idempotency key makes. */
  public static String roomKeyOf(Optional<String> idempotencyKey) {
    return idempotencyKey.map(key -> "request:" + key).orElse("");
  }

  private void joinOrCreate(ClientRequest<Wanted> request) {
    Wanted wanted = request.data();
    Lobby.Joiner joiner = joiner(request, wanted.join(), true);
    request.failWith(
        lobbies
            .forJoiner(wanted.kind(), joiner.player(), wanted.options())
            .thenCompose(lobby -> lobby.ask(() -> lobby.joinOrCreate(joiner, wanted.options()))));
  }

  private void create(ClientRequest<Wanted> request) {
    Wanted wanted = request.data();
    String key = roomKeyOf(request.key());
    Lobby lobby =
        registry
            .withKey(Lobbies.requireNamed(wanted.kind()), key)
            .map(room -> (Lobby) room.lobby())
            .orElseGet(() -> lobbies.require(wanted.kind()));
    Lobby.Joiner joiner = joiner(request, wanted.join(), true);
    request.failWith(
        lobby.ask(() -> lobby.createAndJoin(joiner, wanted.options(), wanted.isPrivate(), key)));
  }

  private void join(ClientRequest<Named> request) {
    Named named = request.data();
    String code = named.code();
    String id = named.roomToJoin();
    if (Playbacks.isOne(named.room())) {
      Playback playback = playbacks.toJoin(id, request.player());
      playback.join(request, () -> request.reply(new Joined(playback.info(), null)));
      return;
    }
    LiveRoom room = registry.require(id);
    boolean hasCode =
        code != null
            && MessageDigest.isEqual(
                code.getBytes(UTF_8), room.opening.getCodeBytes().toByteArray());
    if (named.room() == null && !hasCode) {
      throw Match.noRoom();
    }
    Lobby.Joiner joiner = joiner(request, named.join(), false);
    request.failWith(
        join(request, room, lobby -> lobby.join(joiner, room, hasCode, named.spectate())));
  }

  /**
   * A room that goes on in a new build changes its lobby, perhaps while the joiner is on the way.
   */
  private static CompletionStage<Void> join(
      ClientRequest<?> request, LiveRoom room, Function<Lobby, CompletionStage<Void>> entry) {
    Lobby lobby = (Lobby) room.lobby();
    return lobby.ask(
        () -> lobby.equals(room.lobby()) ? entry.apply(lobby) : join(request, room, entry));
  }

  private static Lobby.Joiner joiner(ClientRequest<?> request, RawData join, boolean getsCode) {
    return new Lobby.Joiner(
        request.player(),
        request.messageKey(),
        join,
        room -> request.reply(new Joined(room.info(), getsCode ? room.code().orElse(null) : null)));
  }

  private void leave(ClientRequest<Named> request) {
    String id = request.data().room();
    if (id != null && Playbacks.isOne(id)) {
      playbacks.find(id, request.player()).leave(request, () -> request.reply(new Left(id)));
      return;
    }
    LiveRoom room = id == null ? registry.seatOf(request.player(), null) : registry.require(id);
    if (registry.placeOf(request.player(), room.id()).isEmpty()) {
      throw Match.noSeat();
    }
    request.failWith(room.leave(request.player(), () -> request.reply(new Left(room.id()))));
  }

  private void control(ClientRequest<Playback.Control> request) {
    String id = request.data().room();
    if (id == null) {
      throw roomIsMissing();
    }
    playbacks.find(id, request.player()).control(request);
  }

  public static TactusException roomIsMissing() {
    return new TactusException(400, "bad_data", "data.room is missing.");
  }
}
