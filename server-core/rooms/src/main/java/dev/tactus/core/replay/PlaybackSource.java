package dev.tactus.core.replay;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Kind;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a playback shows: one record, on its own build, through one pair of eyes.
 *
 * @param eyes null for a spectator's
 * @param start the match time at which those eyes first see anything
 */
public record PlaybackSource(
    Source source, Kind kind, @Nullable Player eyes, long start, RecordOutline remains) {

  /** Opens the record anew, for each pass over it. */
  public interface Source {
    Frames open() throws IOException;
  }

  /**
   * Reads the record through, without running it.
   *
   * @throws TactusException 403, if {@code eyes} never had a seat
   */
  public static PlaybackSource of(Source source, Kinds kinds, @Nullable Player eyes)
      throws IOException {
    RecordOutline remains;
    Kind kind;
    try (MatchRecord record = new MatchRecord(source.open())) {
      kind = kinds.kindOf(record.opening());
      remains = RecordOutline.of(record);
    }
    try (MatchRecord record = new MatchRecord(source.open())) {
      return new PlaybackSource(source, kind, eyes, firstSight(record, remains, eyes), remains);
    }
  }

  private static long firstSight(MatchRecord record, RecordOutline remains, @Nullable Player eyes)
      throws IOException {
    while (record.position() < remains.position()) {
      MatchRecord.Entry entry = record.next();
      if (entry == null || entry.cmd() == Frame.END) {
        break;
      } else if (entry.cmd() == MatchRecord.SNAPSHOT) {
        Snapshot snapshot = entry.snapshot();
        if (eyes == null
            || snapshot.getSeatsList().stream()
                .anyMatch(seat -> seat.getPlayer().equals(eyes.id()))) {
          return snapshot.getNanos();
        }
      } else {
        Step step = record.step(entry);
        if (eyes == null || step.getSeatedList().contains(eyes.id())) {
          return record.nanosOf(step);
        }
      }
    }
    if (eyes == null) {
      throw new DamagedRecordException(record.position(), "it has no step", true);
    }
    throw new TactusException(403, "no_seat", "That player had no seat in the match.");
  }

  /** The match time at which the record ends. */
  public long end() {
    return Math.max(start, remains.closing().getNanos());
  }

  /** Whether the record has its last frame. */
  public boolean isWhole() {
    return !remains.closing().getReason().isEmpty();
  }
}
