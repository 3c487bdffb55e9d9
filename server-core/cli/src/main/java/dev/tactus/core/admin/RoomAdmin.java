package dev.tactus.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.failover.RoomMover;
import dev.tactus.core.lobby.ReportRedelivery;
import dev.tactus.core.match.Inputs;
import dev.tactus.core.room.FailedReports;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.room.Suspensions;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Stages;
import dev.tactus.core.state.Viewers;
import dev.tactus.core.value.Paging;
import dev.tactus.core.value.Values;
import dev.tactus.spi.admin.RoomControl;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** What operators see of this node's rooms, and do to them. Safe on any thread. */
public final class RoomAdmin implements RoomControl {
  private static final String OPERATOR = "operator";

  private final RoomRegistry registry;
  private final Suspensions suspensions;
  private final FailedReports reports;
  private final ReportRedelivery redelivery;
  private final Services services;
  private final RoomMover mover;
  private final Values values = new Values();

  public RoomAdmin(
      RoomRegistry registry,
      Suspensions suspensions,
      FailedReports reports,
      ReportRedelivery redelivery,
      Services services,
      RoomMover mover) {
    this.suspensions = suspensions;
    this.registry = registry;
    this.reports = reports;
    this.redelivery = redelivery;
    this.services = services;
    this.mover = mover;
  }

  @Override
  public Page list(String kind, String after, int limit) {
    if (!after.matches("[0-9]{0,18}")) {
      throw new TactusException(400, "bad_data", "A page of rooms begins after a room's id.");
    }
    long last = after.isEmpty() ? 0 : Long.parseLong(after);
    List<LiveRoom> matching =
        registry.all().stream()
            .filter(room -> kind.isEmpty() || room.kind().name().equals(kind))
            .toList();
    List<LiveRoom> page =
        Paging.first(
            limit,
            matching.stream().filter(room -> room.opening.getGameId() > last),
            Comparator.comparingLong(room -> room.opening.getGameId()));
    return new Page(page.stream().map(RoomAdmin::entryOf).toList(), matching.size());
  }

  private static Entry entryOf(LiveRoom room) {
    return new Entry(
        room.id(),
        room.kind().name(),
        room.kind().plugin().id(),
        room.cell.handle(),
        Instant.ofEpochMilli(room.opening.getStartedMillis()),
        room.viewers().seated(),
        room.kind().rules().maxPlayers(),
        room.code().isPresent(),
        room.isRecorded());
  }

  @Override
  public CompletionStage<Details> inspect(String id) {
    return Stages.attempt(
        () -> {
          LiveRoom room = registry.require(id);
          return ServiceTask.send(
              room.cell, services.callTimeout(), () -> completedFuture(detailsOf(room)));
        });
  }

  /** It must not run the game's code, because a replay would not repeat that. */
  private Details detailsOf(LiveRoom room) {
    Viewers viewers = room.viewers();
    List<Player> players =
        viewers.everyone().stream().filter(player -> viewers.has(player, true)).toList();
    Map<String, JsonNode> views = new LinkedHashMap<>();
    players.forEach(
        player ->
            viewers.ownView(player).ifPresent(view -> views.put(player.id(), view.tree(values))));
    JsonNode none = NullNode.getInstance();
    return new Details(
        entryOf(room),
        room.tick(),
        players,
        viewers.spectators(),
        requireNonNullElse(room.kind().tree(room.opening.getOptionsBytes()), none),
        viewers.sharedView().map(view -> view.tree(values)).orElse(none),
        views);
  }

  @Override
  public List<Suspended> suspended() {
    return suspensions.list();
  }

  @Override
  public CompletionStage<Void> retry(String id) {
    if (registry.find(id).filter(room -> !room.isRecorded()).isPresent()) {
      return failedFuture(
          new TactusException(409, "unrecorded", "A room that isn't recorded can't be restored."));
    }
    return inTime(suspensions.retry(id), () -> stillTrying("restored", id));
  }

  @Override
  public CompletionStage<Void> close(String id) {
    return Stages.attempt(
        () ->
            suspensions.has(id)
                ? inTime(suspensions.close(id, OPERATOR), () -> stillTrying("closed", id))
                : inTime(
                    registry.require(id).submit(Inputs.close(OPERATOR), () -> {}),
                    Failures::timeout));
  }

  private static TactusException stillTrying(String what, String id) {
    return new TactusException(
        504, "timeout", "Room " + id + " isn't " + what + " yet. The node goes on trying.");
  }

  private CompletionStage<Void> inTime(
      CompletableFuture<Void> outcome, Supplier<TactusException> late) {
    services.clock().after(services.callTimeout(), () -> outcome.completeExceptionally(late.get()));
    return outcome;
  }

  @Override
  public CompletionStage<List<FailedReport>> failedReports(int limit) {
    return reports.list("", limit).thenApply(page -> page.stream().map(this::describe).toList());
  }

  private FailedReport describe(FailedReports.Report kept) {
    return new FailedReport(
        kept.room(),
        kept.kind(),
        kept.service(),
        kept.cause(),
        Instant.ofEpochMilli(kept.sinceMillis()),
        values.tree(kept.data().getBytes(UTF_8)));
  }

  @Override
  public CompletionStage<Void> redeliver(String id) {
    return redelivery.deliver(id);
  }

  @Override
  public CompletionStage<Void> discardReport(String id) {
    return reports.find(id).thenCompose(kept -> reports.remove(id));
  }

  @Override
  public CompletionStage<Void> move(String id, OptionalInt node) {
    return Stages.attempt(() -> mover.move(registry.require(id), node));
  }
}
