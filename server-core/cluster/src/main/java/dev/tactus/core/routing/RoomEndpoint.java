package dev.tactus.core.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.journal.Input;
import dev.tactus.core.link.Mesh;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.lobby.RoomRequests;
import dev.tactus.core.packet.Submission;
import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.MessageKey;
import dev.tactus.core.service.Stages;
import dev.tactus.core.value.RawData;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Answers what a {@link RoomClient} asks, of this node's own kinds and rooms. */
public final class RoomEndpoint {
  private RoomEndpoint() {}

  /** {@code archived} completes once the finished records that are due here have become files. */
  public static void serve(
      Mesh mesh,
      Lobbies lobbies,
      RoomRegistry registry,
      Playbacks playbacks,
      RoomClient client,
      Supplier<CompletionStage<?>> archived) {
    mesh.answer(
        RoomClient.OPEN,
        order -> {
          Lobby lobby = lobbies.require(order.kind());
          return lobby.ask(
              () ->
                  lobby.getOrCreate(
                      order.key(), RawData.ofJson(order.options()), order.isPrivate()));
        });
    mesh.answer(
        RoomClient.ADMIT,
        asked -> {
          Lobby lobby = lobbies.require(asked.kind());
          return lobby.ask(
              () ->
                  lobby
                      .admit(
                          asked.key() == null ? null : MessageKey.decode(asked.key(), asked.kind()),
                          RawData.ofJson(asked.options()),
                          asked.player(),
                          RawData.ofJson(asked.join()),
                          asked.isSpectator())
                      .thenApply(ByteString::toStringUtf8));
        });
    mesh.answer(
        RoomClient.LIST,
        kind -> {
          Lobby lobby = lobbies.require(kind);
          return lobby.ask(() -> completedFuture(new RoomRequests.Listed(lobby.list())));
        });
    mesh.answer(
        RoomClient.HOLDS,
        wish -> {
          RawData options = RawData.ofJson(wish.options());
          List<String> rooms = registry.roomsOf(wish.player());
          return Stages.attempt(() -> lobbies.forJoiner(wish.kind(), wish.player(), options))
              .thenCompose(lobby -> lobby.holds(wish.player(), options))
              .exceptionally(Lobby::noIfRefused)
              .thenApply(matches -> new RoomClient.Holding(matches, rooms));
        });
    mesh.answer(RoomClient.IS_OVERDUE, room -> completedFuture(lobbies.isOverdue(room)));
    mesh.answer(
        RoomClient.MAY_MATCH,
        asked ->
            lobbies.mayMatch(
                asked.room(),
                lobbies.require(asked.wish().kind()),
                RawData.ofJson(asked.wish().options())));
    mesh.answer(
        RoomClient.KIND,
        kind -> {
          RoomType.Definition rules = lobbies.require(kind).kind().rules();
          return completedFuture(new Rooms.Kind(kind, rules.maxPlayers(), rules.serverOnly()));
        });
    mesh.answer(
        RoomClient.SUBMIT,
        sent -> {
          LiveRoom room =
              registry
                  .find(sent.getRoom())
                  .filter(found -> !found.isLeaving())
                  .orElseThrow(Failures::moving);
          Input input = inputOf(sent);
          CompletionStage<Void> applied = room.submit(input, () -> {});
          if (input.hasReserve()) {
            applied.thenRun(() -> ((Lobby) room.lobby()).onReserved(new Player(input.getPlayer())));
          }
          return applied.thenApply(done -> true);
        });
    mesh.answer(
        RoomClient.PLAYBACK,
        viewing ->
            archived
                .get()
                .thenCompose(
                    done ->
                        playbacks.offer(
                            RoomClient.gameIdOf(viewing),
                            viewing,
                            match -> client.admitSpectator(viewing, match))));
  }

  private static Input inputOf(Submission sent) {
    try {
      return Input.parseFrom(sent.getInput());
    } catch (InvalidProtocolBufferException garbled) {
      throw new UncheckedIOException(garbled);
    }
  }
}
