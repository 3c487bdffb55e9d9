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
 * What a playback shows: one record, on its own build, from one viewpoint.
 *
 * @param viewpoint the player whose view is shown, or null for a spectator's
 * @param start the match time at which that viewpoint first sees anything
 */
public record PlaybackSource(
    Opener opener, Kind kind, @Nullable Player viewpoint, long start, RecordOutline outline) {

  /** Opens the record anew, for each pass over it. */
  public interface Opener {
    Frames open() throws IOException;
  }

  /**
   * Scans the record without running it.
   *
   * @throws TactusException 403, if {@code viewpoint} never had a seat
   */
  public static PlaybackSource of(Opener opener, Kinds kinds, @Nullable Player viewpoint)
      throws IOException {
    RecordOutline outline;
    Kind kind;
    try (MatchRecord record = new MatchRecord(opener.open())) {
      kind = kinds.kindOf(record.opening());
      outline = RecordOutline.of(record);
    }
    try (MatchRecord record = new MatchRecord(opener.open())) {
      return new PlaybackSource(
          opener, kind, viewpoint, firstVisibleTime(record, outline, viewpoint), outline);
    }
  }

  private static long firstVisibleTime(
      MatchRecord record, RecordOutline outline, @Nullable Player viewpoint) throws IOException {
    while (record.position() < outline.position()) {
      MatchRecord.Entry entry = record.next();
      if (entry == null || entry.cmd() == Frame.END) {
        break;
      } else if (entry.cmd() == MatchRecord.SNAPSHOT) {
        Snapshot snapshot = entry.snapshot();
        if (viewpoint == null
            || snapshot.getSeatsList().stream()
                .anyMatch(seat -> seat.getPlayer().equals(viewpoint.id()))) {
          return snapshot.getNanos();
        }
      } else {
        Step step = record.step(entry);
        if (viewpoint == null || step.getSeatedList().contains(viewpoint.id())) {
          return record.nanosOf(step);
        }
      }
    }
    if (viewpoint == null) {
      throw new DamagedRecordException(record.position(), "it has no step", true);
    }
    throw new TactusException(403, "no_seat", "That player had no seat in the match.");
  }

  /** The match time at which the record ends. */
  public long end() {
    return Math.max(start, outline.closing().getNanos());
  }

  /** Whether this player had a seat at any time. */
  public boolean hasSeated(Player player) {
    return outline.closing().getPlayersList().contains(player.id());
  }

  /** Whether the record has its last frame. */
  public boolean isWhole() {
    return !outline.closing().getReason().isEmpty();
  }
}
