package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.RecordOutline;
import dev.tactus.core.service.Stages;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a match that can't go on, and tells its kind's service, so that entry fees can be returned.
 * Its methods block.
 *
 * @param lobbies finds the lobby of a match's own build, if that can be loaded
 */
record UnrecoverableMatch(
    RoomHost host, Journal journal, long id, Function<Opening, Optional<Lobby>> lobbies) {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  CompletableFuture<?> closeAsDifferent(Divergence divergence) throws IOException {
    RecordOutline remains = remains();
    Closing closing = remains.closing().toBuilder().setReason("replay_differs").build();
    LOG.error(
        "Room {} of {} is closed, and its record kept: {}",
        id,
        closing.getOpening().getKind(),
        String.join(" | ", divergence.report()));
    journal.resume(id, remains.position());
    Lobby lobby = lobbies.apply(closing.getOpening()).orElseThrow();
    MatchFinalizer finalizer = new MatchFinalizer(host, lobby.kind, lobby.cell, closing);
    return lobby
        .run(() -> finalizer.report().thenCompose(heard -> finalizer.file()))
        .toCompletableFuture();
  }

  CompletableFuture<?> setAside(String cause) throws IOException {
    LOG.error("Room {} can't be recovered: {}", Long.toUnsignedString(id), cause);
    Closing closing = remains().closing().toBuilder().setReason("lost").build();
    List<CompletionStage<ByteString>> reports =
        whoToTell(closing.getOpening()).stream()
            .map(
                lobby ->
                    lobby.run(
                        () -> new MatchFinalizer(host, lobby.kind, lobby.cell, closing).report()))
            .toList();
    return Stages.all(reports).thenRunAsync(this::moveRecord, host.blocking);
  }

  /** With no build, today's kind of that name is told; with no name either, each service once. */
  private Collection<Lobby> whoToTell(Opening opening) {
    Optional<Lobby> own = lobbies.apply(opening);
    if (own.isPresent()) {
      return List.of(own.get());
    }
    Map<String, Lobby> byService = new TreeMap<>();
    for (Lobby lobby : host.directory.lobbies()) {
      if (opening.getKind().isEmpty() || opening.getKind().equals(lobby.kind.name())) {
        byService.put(lobby.kind.plugin().id() + "/" + lobby.kind.rules().reportTo(), lobby);
      }
    }
    return byService.values();
  }

  private void moveRecord() {
    try {
      LOG.error(
          "The record of room {} is set aside as {}",
          Long.toUnsignedString(id),
          journal.setAside(id));
    } catch (IOException stuck) {
      LOG.error(
          "The record of room {} can't be set aside: {}",
          Long.toUnsignedString(id),
          stuck.toString());
    }
  }

  private RecordOutline remains() throws IOException {
    try (MatchRecord record = new MatchRecord(journal.read(id))) {
      if (record.opening().getGameId() == id) {
        return RecordOutline.of(record);
      }
    } catch (DamagedRecordException ignored) {
      // Only its id is known.
    }
    return new RecordOutline(
        Closing.newBuilder().setOpening(Opening.newBuilder().setGameId(id)).build(), 0);
  }
}
