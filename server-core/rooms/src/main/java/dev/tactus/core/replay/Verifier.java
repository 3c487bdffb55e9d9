package dev.tactus.core.replay;

import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.spi.record.DamagedRecordException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Checks that a record replays the same. */
public final class Verifier {
  /** How much was checked. A record that is still being written has no closing. */
  public record Checked(long ticks, Duration matchTime, @Nullable Closing closing) {}

  private final MatchRecord record;
  private final Kind kind;
  private final boolean triesSnapshots;
  private @Nullable Replayer whole;

  /** A second replay that starts from the latest snapshot, as a recovery would. */
  private @Nullable Replayer restored;

  private long restoredAt;

  /** Snapshots are checked only on the build that made them, since another needn't read them. */
  public Verifier(MatchRecord record, Kind kind) {
    this.record = record;
    this.kind = kind;
    this.triesSnapshots = kind.build().equals(record.opening().getBuild());
  }

  /** Reads to the end, giving {@code progress} the bytes read so far. */
  public Checked run(LongConsumer progress) throws IOException, Divergence {
    try {
      return check(progress);
    } finally {
      Replayer.drop(whole);
      Replayer.drop(restored);
    }
  }

  private Checked check(LongConsumer progress) throws IOException, Divergence {
    Closing closing = null;
    for (MatchRecord.Entry entry = record.next(); entry != null; entry = record.next()) {
      switch (entry.cmd()) {
        case MatchRecord.STEP -> follow(record.step(entry));
        case MatchRecord.SNAPSHOT -> restore(entry.snapshot());
        default -> closing = entry.closing();
      }
      progress.accept(entry.end());
    }
    if (whole == null) {
      throw new DamagedRecordException(record.position(), "it has no step", true);
    }
    Match match = whole.match();
    if (closing != null && closing.getIsOwnEnd() && !match.isClosed()) {
      throw new Divergence(
          match.tick() + 1, List.of(), "the record's steps end before the match does", null);
    }
    return new Checked(match.tick(), Duration.ofNanos(match.nanos()), closing);
  }

  private void follow(Step step) throws Divergence {
    if (whole == null) {
      whole = new Replayer(kind, record.opening());
    }
    whole.follow(step);
    try {
      if (restored != null) {
        restored.follow(step);
      }
    } catch (Divergence divergence) {
      throw divergence.afterSnapshotOf(restoredAt);
    }
  }

  private void restore(Snapshot snapshot) throws Divergence {
    if (whole == null) {
      whole = Replayer.from(snapshot, kind, record.opening());
    } else if (triesSnapshots) {
      Replayer.drop(restored);
      restored = Replayer.from(snapshot, kind, record.opening());
      restoredAt = snapshot.getTick();
    }
  }
}
