package dev.tactus.core.recovery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.lobby.Lobbies;
import dev.tactus.core.lobby.Lobby;
import dev.tactus.core.match.Kind;
import dev.tactus.core.recording.Recorders;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.RecordOutline;
import dev.tactus.core.room.MatchFinalizer;
import dev.tactus.core.service.Stages;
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
    Recorders recorders, Kinds kinds, Lobbies lobbies, MatchFinalizer finalizer, Executor threads) {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  CompletionStage<?> closeAsDifferent(long gameId, Divergence divergence) throws IOException {
    RecordOutline outline = outlineOf(gameId);
    Closing closing = outline.closing().toBuilder().setReason("replay_differs").build();
    LOG.error(
        "Room {} of {} is closed, and its record kept: {}",
        Long.toUnsignedString(gameId),
        closing.getOpening().getKind(),
        String.join(" | ", divergence.report()));
    journal().resume(gameId, outline.position());
    Lobby lobby = lobbies.of(kinds.kindOf(closing.getOpening()));
    return lobby.run(
        () ->
            finalizer
                .finish(lobby.kind(), lobby.cell, closing, completedFuture(true))
                .thenRun(() -> {}));
  }

  CompletionStage<?> setAside(long gameId, String cause) throws IOException {
    String room = Long.toUnsignedString(gameId);
    LOG.error("Room {} can't be recovered: {}", room, cause);
    Closing closing = outlineOf(gameId).closing().toBuilder().setReason("lost").build();
    List<CompletionStage<?>> steps =
        new ArrayList<>(List.of(finalizer.keys().release(closing.getOpening())));
    for (Lobby lobby : whoToTell(closing.getOpening())) {
      steps.add(
          lobby.run(() -> finalizer.report(lobby.kind(), lobby.cell, closing).thenRun(() -> {})));
    }
    return Stages.all(steps)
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

  private RecordOutline outlineOf(long gameId) throws IOException {
    try (MatchRecord record = new MatchRecord(journal().read(gameId))) {
      if (record.opening().getGameId() == gameId) {
        return RecordOutline.of(record);
      }
    } catch (DamagedRecordException ignored) {
      // Only its id is known.
    }
    return new RecordOutline(
        Closing.newBuilder().setOpening(Opening.newBuilder().setGameId(gameId)).build(), 0);
  }

  private Journal journal() {
    return recorders.journal().orElseThrow();
  }
}
