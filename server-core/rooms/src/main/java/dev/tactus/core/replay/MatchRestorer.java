package dev.tactus.core.replay;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings a match to where its record ends, replaying only what follows the last snapshot. If that
 * fails, its {@link #fallbacks} begin at earlier points.
 */
public final class MatchRestorer {
  /** This many bytes of steps are deferred, since a later snapshot would make them needless. */
  private static final long MAX_DEFERRED_BYTES = 8 << 20;

  /** How a record ends. */
  public sealed interface Result {}

  /** The match, where in its record the next frame goes, and the time of its last snapshot. */
  public record Restored(Kind kind, Opening opening, Match match, long position, long snapshotNanos)
      implements Result {}

  /** The record is complete, and only needs to be given its final name. */
  public record Ended(Closing closing) implements Result {}

  /** Hears of each step or snapshot before it is replayed, and can end the replay by throwing. */
  public interface Progress {
    void before(long tick) throws IOException;
  }

  private static final long NONE = -1;

  private final Opening opening;
  private final Kind kind;

  /** Snapshots from this offset on are passed over, unless the record begins with one. */
  private final long snapshotsEnd;

  /** Whether a snapshot is refused if the room has changed a field that it doesn't save. */
  private final boolean isStrict;

  private final List<MatchRecord.Entry> deferred = new ArrayList<>();
  private @Nullable Replayer replayer;
  private long position;
  private long snapshotNanos;

  /** The offset of the snapshot that it has gone on from, if the record has an earlier point. */
  private long snapshotOffset = NONE;

  public MatchRestorer(Opening opening, Kind kind) {
    this(opening, kind, Long.MAX_VALUE, true);
  }

  private MatchRestorer(Opening opening, Kind kind, long snapshotsEnd, boolean isStrict) {
    this.opening = opening;
    this.kind = kind;
    this.snapshotsEnd = snapshotsEnd;
    this.isStrict = isStrict;
  }

  /**
   * What to try in turn now that this has failed: the snapshot before, and then the record's start.
   * The last resort is this snapshot again, since the loss of a field beats that of the match.
   */
  public List<MatchRestorer> fallbacks() {
    return snapshotOffset == NONE
        ? List.of()
        : List.of(
            new MatchRestorer(opening, kind, snapshotOffset, true),
            new MatchRestorer(opening, kind, 0, true),
            new MatchRestorer(opening, kind, Long.MAX_VALUE, false));
  }

  /** Whether it must be given the frames before the last snapshot too. */
  public boolean needsWholeRecord() {
    return snapshotsEnd != Long.MAX_VALUE;
  }

  /** Whether this is the record that it has been replaying, and not a later part. */
  public boolean isOf(MatchRecord record) {
    return record.opening().equals(opening);
  }

  /** Replays what it has not seen yet, so it can be given a record again once that has grown. */
  public Result follow(MatchRecord record, Progress progress) throws IOException, Divergence {
    MatchRecord.Entry entry = record.nextUnlessTorn();
    while (entry != null) {
      MatchRecord.Entry next = record.nextUnlessTorn();
      if (next == null && isUnfilled(entry)) {
        break;
      }
      if (entry.cmd() == Frame.END) {
        return new Ended(entry.closing());
      }
      if (entry.end() > position) {
        take(entry, record, progress);
      }
      entry = next;
    }
    catchUp(record, progress);
    if (replayer == null) {
      throw new DamagedRecordException(record.position(), "it has no step", true);
    }
    return new Restored(kind, opening, replayer.match(), position, snapshotNanos);
  }

  /** After a power cut, the last frame may have its length but zeros for its last blocks. */
  private boolean isUnfilled(MatchRecord.Entry last) {
    try {
      UnknownFieldSet unused = UnknownFieldSet.parseFrom(last.frame().data());
      return false;
    } catch (InvalidProtocolBufferException garbled) {
      return last.frame().data().endsWith(ByteString.copyFrom(new byte[1]));
    }
  }

  private void take(MatchRecord.Entry entry, MatchRecord record, Progress progress)
      throws IOException, Divergence {
    position = entry.end();
    if (entry.cmd() == MatchRecord.SNAPSHOT) {
      if (entry.offset() >= snapshotsEnd && !record.beginsWith(entry)) {
        return;
      }
      deferred.clear();
    }
    deferred.add(entry);
    if (position - deferred.get(0).end() > MAX_DEFERRED_BYTES) {
      catchUp(record, progress);
    }
  }

  private void catchUp(MatchRecord record, Progress progress) throws IOException, Divergence {
    for (MatchRecord.Entry entry : deferred) {
      progress.before(replayer == null ? 0 : replayer.match().tick() + 1);
      if (entry.cmd() == MatchRecord.SNAPSHOT) {
        restore(entry, record);
      } else {
        replayer = replayer == null ? new Replayer(kind, record.opening()) : replayer;
        replayer.follow(record.step(entry));
      }
    }
    deferred.clear();
  }

  private void restore(MatchRecord.Entry entry, MatchRecord record) throws IOException, Divergence {
    dispose();
    boolean isFirst = record.beginsWith(entry);
    snapshotOffset = isFirst ? NONE : entry.offset();
    Snapshot snapshot = entry.snapshot();
    Replayer restored = Replayer.from(snapshot, kind, opening);
    replayer = isStrict && !isFirst ? restored.requireWhole(snapshot) : restored;
    snapshotNanos = snapshot.getNanos();
  }

  /** Disposes of the match. Don't call this once a room has taken the match over. */
  public void dispose() {
    Replayer.drop(replayer);
    replayer = null;
  }
}
