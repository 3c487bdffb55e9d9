package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.journal.Input;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The rooms of this node. */
record OwnVenue(RoomRegistry directory, Playbacks playbacks) implements Venue {
  @Override
  public CompletionStage<Made> open(Order order) {
    Lobby lobby = directory.lobby(order.kind());
    return lobby
        .ask(
            Optional.empty(),
            () -> lobby.getOrCreate(order.key(), Venue.raw(order.options()), order.isPrivate()))
        .thenApply(Made::of);
  }

  @Override
  public CompletionStage<String> admit(Application asked) {
    Lobby lobby = directory.lobby(asked.kind());
    return lobby.ask(
        Optional.ofNullable(asked.key()),
        () ->
            lobby
                .admission
                .admit(
                    lobby.admission.options(Venue.raw(asked.options())),
                    asked.player(),
                    Venue.raw(asked.join()),
                    false)
                .thenApply(ByteString::toStringUtf8));
  }

  @Override
  public CompletionStage<Listed> list(String kind) {
    Lobby lobby = directory.lobby(kind);
    return lobby.ask(Optional.empty(), () -> completedFuture(new Listed(lobby.list())));
  }

  @Override
  public CompletionStage<Rooms.Kind> kind(String name) {
    RoomType.Definition rules = directory.lobby(name).kind.rules();
    return completedFuture(new Rooms.Kind(name, rules.maxPlayers(), rules.serverOnly()));
  }

  @Override
  public CompletionStage<?> submit(String room, Input input) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    directory.room(room).doorman.submit(input, InputSender.of(outcome, () -> {}));
    return outcome;
  }

  @Override
  public CompletionStage<String> playback(Viewing viewing) {
    return playbacks.offer(viewing.room(), viewing.viewer(), viewing.as());
  }
}
