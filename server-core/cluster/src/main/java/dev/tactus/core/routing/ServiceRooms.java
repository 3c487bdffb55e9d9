package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.RoomRef;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.journal.Input;
import dev.tactus.core.lobby.RoomRequests;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.playback.PlaybackOffer;
import dev.tactus.core.room.RoomKeys;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One service's view of the rooms. Every failure comes through the stage. */
record ServiceRooms(RoomClient client, ServiceCell cell) implements Rooms {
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
    cell.key.noteChange();
    return RoomRequests.roomKeyOf(Optional.ofNullable(cell.key.derive("room " + kind)));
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
    RoomClient.Order order = new RoomClient.Order(kind, key, json(options), isPrivate);
    return ask(() -> client.open(order)).thenApply(made -> new Ref(this, made));
  }

  @Override
  public RoomRef room(String id) {
    return new Ref(this, new RoomKeys.Named(id, ""));
  }

  @Override
  public CompletionStage<JsonNode> admit(
      String kind, @Nullable Object options, Player player, @Nullable Object join) {
    cell.requireOwnTurn();
    String wanted = json(options);
    String brought = json(join);
    return cell.key
        .call(
            "admit " + kind,
            key ->
                ask(
                    () ->
                        client.admit(
                            new RoomClient.Application(kind, key, wanted, player, brought, false))))
        .thenApply(
            seat -> cell.plugin().values().dataType(JsonNode.class).read(RawData.ofJson(seat)));
  }

  @Override
  public CompletionStage<List<Listing>> list(String kind) {
    return ask(() -> client.list(kind));
  }

  @Override
  public CompletionStage<Rooms.Kind> kind(String name) {
    return ask(() -> client.kind(name));
  }

  @Override
  public CompletionStage<String> playback(String room, Player viewer, @Nullable Player as) {
    return playback(room, viewer, as, null);
  }

  @Override
  public CompletionStage<String> playback(
      String room, Player viewer, @Nullable Player as, @Nullable Object join) {
    PlaybackOffer offer = new PlaybackOffer(cell.plugin().id(), room, viewer, as, json(join));
    return ask(() -> client.playback(offer));
  }

  private <T> CompletionStage<T> ask(Supplier<CompletionStage<T>> work) {
    cell.requireOwnTurn();
    PluginScope owner = cell.plugin();
    Supplier<CompletionStage<T>> attempt = () -> client.afterStart(work);
    // A build that is starting may mean a kind of its own, which comes into force with it.
    return cell.adopt(
        owner.phase() != PluginScope.Phase.STAGED
            ? attempt.get()
            : attempt
                .get()
                .exceptionallyCompose(
                    Stages.onRefusal(
                        () -> owner.whenServing().thenCompose(serving -> attempt.get()),
                        "no_kind")));
  }

  private String json(@Nullable Object value) {
    return value == null ? "" : cell.plugin().values().encode(value).toString();
  }

  private record Ref(ServiceRooms rooms, RoomKeys.Named made) implements RoomRef {
    @Override
    public String id() {
      return made.id();
    }

    @Override
    public Optional<String> code() {
      return Optional.of(made.code()).filter(code -> !code.isEmpty());
    }

    @Override
    public CompletionStage<Void> reserve(Player player, @Nullable Object seat) {
      return submit(Inputs.reserve(player, ByteString.copyFromUtf8(rooms.json(seat))));
    }

    @Override
    public CompletionStage<Void> send(String name, @Nullable Object data) {
      return submit(Inputs.message(name, ByteString.copyFromUtf8(rooms.json(data))));
    }

    @Override
    public CompletionStage<Void> close(String reason) {
      return submit(Inputs.close(reason));
    }

    private CompletionStage<Void> submit(Input input) {
      rooms.cell.requireOwnTurn();
      rooms.cell.key.noteChange();
      return rooms.ask(() -> rooms.client.submit(id(), input).thenRun(() -> {}));
    }
  }
}
