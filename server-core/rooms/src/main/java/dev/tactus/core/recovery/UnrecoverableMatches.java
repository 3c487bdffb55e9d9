package dev.tactus.core.recovery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.match.Kind;
import dev.tactus.core.recording.ClosingFrames;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.RecordOutline;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.room.PausedRooms;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.ServiceTask;
import dev.tactus.core.service.Stages;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the matches that can't go on, and tells their kinds' services, so that entry fees can be
 * returned. Its methods block.
 */
record UnrecoverableMatches(
    Recorders recorders,
    Kinds kinds,
    Lobbies lobbies,
    MatchFinalizer finalizer,
    PausedRooms paused,
    Executor threads) {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  CompletionStage<?> closeAsDifferent(long gameId, Divergence divergence) throws IOException {
    RecordOutline outline = outlineOf(gameId);
    LOG.error(
        "Room {} of {} is closed, and its record kept: {}",
        Long.toUnsignedString(gameId),
        outline.closing().getOpening().getKind(),
        String.join(" | ", divergence.report()));
    return close(outline, "replay_differs");
  }

  /**
   * Closes a match without running it. Its record says so first, so that no restart brings it back.
   */
  CompletionStage<?> close(RecordOutline outline, String reason) throws IOException {
    long gameId = outline.closing().getOpening().getGameId();
    if (outline.isClosed()) {
      return finish(outline.closing());
    }
    if (outline.position() == 0) {
      return setAside(gameId, "nothing in its record can be read");
    }
    Closing closing = outline.closing().toBuilder().setReason(reason).build();
    journal().resume(gameId, outline.position());
    return recorders
        .append(gameId, List.of(ClosingFrames.frameOf(closing)), true)
        .thenComposeAsync(written -> finish(closing, outline.seated()), threads);
  }

  /**
   * Does what is left once a record has its last frame. A game's own end was reported before that.
   */
  CompletionStage<Void> finish(Closing closing) {
    return finish(closing, List.of());
  }

  private CompletionStage<Void> finish(Closing closing, List<Player> seated) {
    return (closing.getIsOwnEnd() ? completedFuture(null) : announce(closing, seated))
        .thenCompose(
            told ->
                recorders.finish(closing.getOpening().getGameId(), ClosingFrames.nameOf(closing)));
  }

  private CompletionStage<Void> announce(Closing closing, List<Player> seated) {
    paused.close(Long.toUnsignedString(closing.getOpening().getGameId()), closing.getReason());
    List<CompletionStage<?>> steps =
        new ArrayList<>(List.of(finalizer.keys().release(closing.getOpening())));
    ServiceCell cell = finalizer.failedReports().cell;
    steps.add(
        ServiceTask.send(
            cell,
            Durations.FOREVER,
            () -> finalizer.keepResult(cell, closing, seated).thenRun(() -> {})));
    for (Lobby lobby : whoToTell(closing.getOpening())) {
      steps.add(
          lobby.run(() -> finalizer.report(lobby.kind(), lobby.cell, closing).thenRun(() -> {})));
    }
    return Stages.all(steps);
  }

  CompletionStage<?> setAside(long gameId, String cause) throws IOException {
    String room = Long.toUnsignedString(gameId);
    LOG.error("Room {} can't be recovered: {}", room, cause);
    RecordOutline outline = outlineOf(gameId);
    return announce(outline.closing().toBuilder().setReason("lost").build(), outline.seated())
        .thenCompose(
            told ->
                BlockingPool.submit(
                    threads, getClass().getClassLoader(), () -> journal().setAside(gameId)))
        .thenAccept(place -> LOG.error("The record of room {} is set aside as {}", room, place));
  }

  /** With no build, today's kind of that name is told; with no name either, each service once. */
  private Collection<Lobby> whoToTell(Opening opening) {
    try {
      return List.of(lobbies.of(kinds.kindOf(opening)));
    } catch (IOException noBuild) {
      Map<String, Lobby> byService = new TreeMap<>();
      for (Lobby lobby : lobbies.current()) {
        Kind kind = lobby.kind();
        if (opening.getKind().isEmpty() || opening.getKind().equals(kind.name())) {
          byService.put(kind.plugin().id() + "/" + kind.rules().reportTo(), lobby);
        }
      }
      return byService.values();
    }
  }

  /** Of a record that is ruined from its start, only the id is known. */
  RecordOutline outlineOf(long gameId) throws IOException {
    try (MatchRecord record = MatchReplay.latestOf(journal(), gameId)) {
      return RecordOutline.of(record);
    } catch (DamagedRecordException ruined) {
      return new RecordOutline(closingOf(gameId).build(), 0, List.of());
    }
  }

  /** Reports a match whose record has been deleted. */
  CompletionStage<?> closeAsMissing(long gameId, String reason) {
    return announce(closingOf(gameId).setReason(reason).build(), List.of());
  }

  private static Closing.Builder closingOf(long gameId) {
    return Closing.newBuilder()
        .setOpening(
            Opening.newBuilder().setGameId(gameId).setVersion(RecordFormat.CURRENT.version()));
  }

  private Journal journal() {
    return recorders.journal().orElseThrow();
  }
}
