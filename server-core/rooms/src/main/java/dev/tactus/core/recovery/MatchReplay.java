package dev.tactus.core.recovery;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.HeldKinds;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.room.Joinable;
import dev.tactus.core.room.SeatDirectory;
import dev.tactus.core.service.Stages;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One match on its way back from its record. It can be replayed before this node owns it, and then
 * again for what has been added since. One thread uses it at a time.
 */
public final class MatchReplay {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");

  final long gameId;

  private final HeldKinds kinds;
  private final SeatDirectory seats;
  private final Map<Player, CompletionStage<?>> expected = new LinkedHashMap<>();
  private @Nullable RoomInfo expectedIn;
  private @Nullable MatchRestorer restorer;

  MatchReplay(long gameId, Kinds kinds, SeatDirectory seats) {
    this.gameId = gameId;
    this.kinds = new HeldKinds(kinds);
    this.seats = seats;
  }

  /** Replays to the record's end, from an earlier point if its last snapshot fails. It blocks. */
  MatchRestorer.Result catchUp(Journal journal, LongConsumer beforeStep)
      throws IOException, Divergence {
    try {
      return follow(journal, beforeStep);
    } catch (Divergence | DamagedRecordException failure) {
      List<MatchRestorer> fallbacks = restorer == null ? List.of() : restorer.fallbacks();
      if (!fallbacks.isEmpty()) {
        LOG.warn(
            "Room {} is replayed from an earlier point than its last snapshot, since {}",
            Long.toUnsignedString(gameId),
            failure.getMessage());
      }
      for (MatchRestorer fallback : fallbacks) {
        disposeMatch();
        restorer = fallback;
        try {
          return follow(journal, beforeStep);
        } catch (Divergence | DamagedRecordException again) {
          LOG.warn(
              "That has failed for room {}: {}", Long.toUnsignedString(gameId), again.getMessage());
        }
      }
      throw failure;
    }
  }

  private MatchRestorer.Result follow(Journal journal, LongConsumer beforeStep)
      throws IOException, Divergence {
    try (MatchRecord record =
        restorer != null && restorer.needsWholeRecord()
            ? recordOf(journal.read(gameId), gameId)
            : latestOf(journal, gameId)) {
      if (restorer == null || !restorer.isOf(record)) {
        disposeMatch();
        restorer = new MatchRestorer(record.opening(), kinds.kindOf(record.opening()));
      }
      MatchRestorer.Result result =
          restorer.follow(
              record,
              tick -> {
                beforeStep.accept(tick);
                HeapCheck.requireSpace();
              });
      HeapCheck.requireSpace();
      return result;
    }
  }

  /** Opens as much of a record as it takes to go on from its last snapshot. */
  static MatchRecord latestOf(Journal journal, long gameId) throws IOException {
    return recordOf(
        journal instanceof SharedJournal shared ? shared.readLatest(gameId) : journal.read(gameId),
        gameId);
  }

  private static MatchRecord recordOf(Frames frames, long gameId) throws IOException {
    MatchRecord record = new MatchRecord(frames);
    if (record.opening().getGameId() != gameId) {
      record.close();
      throw new DamagedRecordException(0, "it is the record of another room", false);
    }
    return record;
  }

  /** Completes once the node knows where the match's players are. */
  CompletionStage<?> findPlayers(MatchRestorer.Restored restored) {
    RoomInfo room = Joinable.infoOf(restored.opening());
    expectedIn = room;
    restored
        .match()
        .players()
        .forEach(
            player -> expected.computeIfAbsent(player, first -> seats.expect(player, room, true)));
    return Stages.all(expected.values());
  }

  /** A room has the match now. */
  void onLaunched() {
    restorer = null;
    kinds.close();
  }

  public void dispose() {
    disposeMatch();
    expected
        .keySet()
        .forEach(player -> seats.release(player, requireNonNull(expectedIn), true, true));
    expected.clear();
  }

  void disposeMatch() {
    Optional.ofNullable(restorer).ifPresent(MatchRestorer::dispose);
    restorer = null;
    kinds.close();
  }
}
