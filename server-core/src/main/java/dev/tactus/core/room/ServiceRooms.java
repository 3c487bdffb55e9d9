package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.journal.Input;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One service's view of the node's rooms. Every failure comes through the stage. */
record ServiceRooms(Directory directory, Screenings screenings, ServiceCell cell) implements Rooms {
  private static final int KEY_LENGTH = 512;

  @Override
  public CompletionStage<RoomRef> create(String kind, @Nullable Object options) {
    return open(kind, derivedKey(kind), options, false);
  }

  @Override
  public CompletionStage<RoomRef> createPrivate(String kind, @Nullable Object options) {
    return open(kind, derivedKey(kind), options, true);
  }

  /** A message that is handled again finds the room that it made. */
  private String derivedKey(String kind) {
    cell.requireOwnTurn();
    String key = cell.deriveKey("room " + kind);
    return key == null ? "" : "request:" + key;
  }

  @Override
  public CompletionStage<RoomRef> getOrCreate(String kind, String key, @Nullable Object options) {
    if (key.length() > KEY_LENGTH) {
      return failedFuture(
          new TactusException(400, "bad_data", "A room's key has at most 512 characters."));
    }
    return open(kind, "own:" + key, options, false);
  }

  private CompletionStage<RoomRef> open(
      String kind, String key, @Nullable Object options, boolean isPrivate) {
    RawData given = raw(options);
    return ask(kind, Optional.empty(), lobby -> lobby.getOrCreate(key, given, isPrivate))
        .thenApply(room -> room(room.id));
  }

  @Override
  public RoomRef room(String id) {
    return new Ref(this, id);
  }

  @Override
  public CompletionStage<JsonNode> admit(
      String kind, @Nullable Object options, Player player, @Nullable Object join) {
    cell.requireOwnTurn();
    RawData givenOptions = raw(options);
    RawData givenJoin = raw(join);
    return ask(
        kind,
        Optional.ofNullable(cell.deriveKey("admit " + kind)),
        lobby ->
            lobby
                .usher
                .admit(lobby.usher.options(givenOptions), player, givenJoin, false)
                .thenApply(seat -> lobby.kind.read(seat, JsonNode.class)));
  }

  @Override
  public CompletionStage<List<Listing>> list(String kind) {
    return ask(kind, Optional.empty(), lobby -> completedFuture(lobby.list()));
  }

  @Override
  public CompletionStage<Rooms.Kind> kind(String name) {
    return onOwnTurn(
        () -> {
          RoomType.Definition rules = directory.lobby(name).kind.rules();
          return completedFuture(new Rooms.Kind(name, rules.maxPlayers(), rules.serverOnly()));
        });
  }

  @Override
  public CompletionStage<String> replay(String room, Player viewer, @Nullable Player as) {
    return onOwnTurn(() -> screenings.offer(room, viewer, as));
  }

  private <T> CompletionStage<T> ask(
      String kind, Optional<String> key, Function<Lobby, CompletionStage<T>> work) {
    return onOwnTurn(
        () -> {
          Lobby lobby = directory.lobby(kind);
          return lobby.ask(key, () -> work.apply(lobby));
        });
  }

  private <T> CompletionStage<T> onOwnTurn(Supplier<CompletionStage<T>> work) {
    cell.requireOwnTurn();
    return cell.adopt(directory.afterRecovery(work));
  }

  private RawData raw(@Nullable Object value) {
    return value == null
        ? RawData.NONE
        : new RawData(
            ByteString.copyFrom(cell.owner().values().encodeCanonically(value).json()), false);
  }

  private record Ref(ServiceRooms rooms, String id) implements RoomRef {
    @Override
    public Optional<String> code() {
      return rooms.directory.find(id).flatMap(LiveRoom::code);
    }

    @Override
    public CompletionStage<Void> reserve(Player player, @Nullable Object seat) {
      return submit(Inputs.reserve(player, rooms.raw(seat).bytes()));
    }

    @Override
    public CompletionStage<Void> send(String name, @Nullable Object data) {
      return submit(Inputs.letter(name, rooms.raw(data).bytes()));
    }

    @Override
    public CompletionStage<Void> close(String reason) {
      return submit(Inputs.close(reason));
    }

    private CompletionStage<Void> submit(Input input) {
      return rooms.onOwnTurn(
          () -> {
            CompletableFuture<Void> outcome = new CompletableFuture<>();
            rooms.directory.room(id).submit(input, Sender.of(outcome, () -> {}));
            return outcome;
          });
    }
  }
}
