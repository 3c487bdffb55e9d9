package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The rooms that the player is in. */
final class Seats {
  private static final int REMEMBERED_ENDS = 256;

  private record Seat(String room, @Nullable String code) {}

  final Listeners<Room.Result> resultListeners = new Listeners<>();

  private final Loop loop;
  private final Connection connection;
  private final InputLink inputLink;
  private final Map<String, Room> rooms = new ConcurrentHashMap<>();

  /** The last ends that the player has been told of, since the server may repeat one. */
  private final Deque<String> ends = new ArrayDeque<>();

  Seats(Loop loop, Connection connection, InputLink inputLink) {
    this.loop = loop;
    this.connection = connection;
    this.inputLink = inputLink;
  }

  /** Safe on any thread, as are the two below. */
  Map<String, Room> rooms() {
    return Map.copyOf(rooms);
  }

  CompletableFuture<Room> enter(int action, Map<String, Object> fields) {
    return connection.request(
        Outgoing.of(Protocol.ROOMS, action, fields),
        reply -> {
          Seat seat = reply.as(Seat.class);
          Room room = roomOf(RoomInfo.of(seat.room(), reply.asTree()));
          if (seat.code() != null) {
            room.setCode(seat.code());
          }
          return room;
        });
  }

  CompletableFuture<Void> leave(Room room) {
    return connection.request(
        Outgoing.of(Protocol.ROOMS, Protocol.LEAVE, Map.of("room", room.id())),
        reply -> {
          close(room, "left");
          return null;
        });
  }

  private Room roomOf(RoomInfo info) {
    return rooms.computeIfAbsent(
        info.id(), unknown -> new Room(info, loop, connection, this, inputLink));
  }

  /**
   * Takes the server's list of the player's seats, and returns the rooms that it lacks. The closing
   * pushes of the {@code ended} ones are on their way.
   */
  List<Room> adopt(List<String> ids, List<JsonNode> infos, List<String> ended) {
    for (int i = 0; i < ids.size(); i++) {
      roomOf(RoomInfo.of(ids.get(i), i < infos.size() ? infos.get(i) : MissingNode.getInstance()));
    }
    return rooms.values().stream()
        .filter(room -> !ids.contains(room.id()) && !ended.contains(room.id()))
        .toList();
  }

  /** A push may still arrive for a room that has just been left. */
  void onPush(Incoming push) {
    Room room = rooms.get(push.room());
    if (push.type() == Protocol.ROOMS && push.action() == Protocol.CLOSED) {
      Room.Closed how = closedOf(push.data().asTree());
      boolean isNews = !how.kicked() && noteEnd(push.room() + " " + how.reason());
      if (room != null) {
        close(room, how);
      } else if (isNews) {
        resultListeners.tell(new Room.Result(push.room(), how.reason(), how.outcome()));
      }
      return;
    }
    if (room == null) {
      return;
    }
    if (push.type() != Protocol.ROOMS) {
      room.deliver(push);
      return;
    }
    JsonNode data = push.data().asTree();
    switch (push.action()) {
      case Protocol.STATE ->
          room.show(StateDecoder.Update.ofPush(room.id(), data, data.path("state")));
      case Protocol.PATCH ->
          room.show(
              StateDecoder.Update.ofPush(
                  room.id(), data, JsonPatch.apply(room.state().asTree(), data.path("patch"))));
      case Protocol.INPUT_REFUSED ->
          connection.errorListeners.tell(
              new ClientException(
                  data.path("code").asInt(),
                  data.path("reason").asText(),
                  data.path("msg").asText()));
      case Protocol.POSITION -> room.moveTo(Room.Position.of(push.data()));
      case Protocol.PAUSED -> room.setPaused(data.path("paused").asBoolean());
      default -> {}
    }
  }

  void onState(StateDecoder.Update update) {
    Room room = rooms.get(update.room());
    if (room != null) {
      room.show(update);
    }
  }

  private boolean noteEnd(String end) {
    if (ends.contains(end)) {
      return false;
    }
    if (ends.size() == REMEMBERED_ENDS) {
      ends.removeFirst();
    }
    return ends.add(end);
  }

  /** Another player may be owed the end of the same match. */
  void forgetEnds() {
    ends.clear();
  }

  private static Room.Closed closedOf(JsonNode data) {
    return new Room.Closed(
        data.path("reason").asText(),
        Data.ofTree(data.path("outcome")),
        data.path("kicked").asBoolean());
  }

  /** Call when pushes may have been lost. The server tells again of each pause that still holds. */
  void forgetPauses() {
    rooms.values().forEach(room -> room.setPaused(false));
  }

  void closeAll(String reason) {
    rooms().values().forEach(room -> close(room, reason));
  }

  void close(Room room, String reason) {
    close(room, new Room.Closed(reason, Data.NONE, false));
  }

  private void close(Room room, Room.Closed how) {
    if (rooms.remove(room.id(), room)) {
      connection.forgetState(room.id());
      room.end(how);
    }
  }
}
