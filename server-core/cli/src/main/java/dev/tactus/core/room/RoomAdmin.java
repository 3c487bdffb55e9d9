package dev.tactus.core.room;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.replay.PlaybackSource;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.value.Paging;
import dev.tactus.spi.admin.RoomControl;
import dev.tactus.spi.record.Journal;
import dev.tactus.spi.store.Entry;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** What operators see of this node's rooms, and do to them. Safe on any thread. */
public final class RoomAdmin implements RoomControl {
  private final RoomHost host;
  private final RoomRegistry directory;
  private final Supplier<Optional<Failover>> adoptions;

  /** A node that runs alone has no {@code adoptions}. */
  public RoomAdmin(RoomHost host, Supplier<Optional<Failover>> adoptions) {
    this.host = host;
    this.directory = host.directory;
    this.adoptions = adoptions;
  }

  public int count() {
    return directory.count();
  }

  /** While it drains, the node makes no new rooms. */
  public void setDraining(boolean draining) {
    directory.draining = draining;
  }

  /** Readies a playback for whoever is told its id. */
  public String show(PlaybackSource programme) {
    return host.playbacks.show(programme);
  }

  /** Where this node keeps finished records. */
  public Optional<Journal> files() {
    return host.recorders.files();
  }

  public Optional<Journal> journal() {
    return host.recorders.journal();
  }

  @Override
  public Page list(String kind, String after, int limit) {
    if (!after.matches("[0-9]{0,18}")) {
      throw new TactusException(400, "bad_data", "A page of rooms begins after a room's id.");
    }
    long last = after.isEmpty() ? 0 : Long.parseLong(after);
    List<LiveRoom> alike =
        directory.all().stream()
            .filter(room -> kind.isEmpty() || room.kind.name().equals(kind))
            .toList();
    List<LiveRoom> page =
        Paging.first(
            limit,
            alike.stream().filter(room -> room.opening.getGameId() > last),
            Comparator.comparingLong(room -> room.opening.getGameId()));
    return new Page(page.stream().map(RoomAdmin::entryOf).toList(), alike.size());
  }

  private static Entry entryOf(LiveRoom room) {
    return new Entry(
        room.id,
        room.kind.name(),
        room.kind.plugin().id(),
        room.cell.handle(),
        Instant.ofEpochMilli(room.opening.getStartedMillis()),
        room.release.audience.seated(),
        room.kind.rules().maxPlayers(),
        room.code().isPresent(),
        room.canMove());
  }

  @Override
  public CompletionStage<Details> inspect(String id) {
    return Stages.attempt(
        () -> {
          LiveRoom room = directory.room(id);
          return ServiceTask.send(
              room.cell, host.services.callTimeout(), () -> completedFuture(detailsOf(room)));
        });
  }

  /** It runs none of the game's code, which a replay would not. */
  private Details detailsOf(LiveRoom room) {
    Viewers audience = room.release.audience;
    List<Player> players =
        audience.everyone().stream().filter(player -> audience.has(player, true)).toList();
    Map<String, JsonNode> views = new LinkedHashMap<>();
    players.forEach(
        player ->
            audience
                .ownView(player)
                .ifPresent(view -> views.put(player.id(), view.tree(host.values))));
    JsonNode none = NullNode.getInstance();
    return new Details(
        entryOf(room),
        room.tick(),
        players,
        audience.spectators(),
        requireNonNullElse(room.kind.tree(room.opening.getOptionsBytes()), none),
        audience.sharedView().map(view -> view.tree(host.values)).orElse(none),
        views);
  }

  @Override
  public CompletionStage<Void> close(String id) {
    return Stages.attempt(
        () -> {
          CompletableFuture<Void> closed = new CompletableFuture<>();
          directory
              .room(id)
              .doorman
              .submit(Inputs.close("operator"), InputSender.of(closed, () -> {}));
          host.clock.after(
              host.services.callTimeout(), () -> closed.completeExceptionally(Failures.timeout()));
          return closed;
        });
  }

  @Override
  public CompletionStage<Void> move(String id, OptionalInt node) {
    return Stages.attempt(
        () -> {
          LiveRoom room = directory.room(id);
          return adoptions
              .get()
              .orElseThrow(
                  () ->
                      new TactusException(
                          409, "no_node", "This node runs alone, so no other can take the room."))
              .move(room.id, node)
              .thenAccept(moved -> {});
        });
  }
}
