package dev.tactus.core.replay;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Digest;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Checks that a record replays the same. */
public final class Verifier {
  /** How much was checked. A record that is still being written has no closing. */
  public record Checked(long ticks, Duration matchTime, @Nullable Closing closing) {
    /** Throws unless the record has its closing, as every finished one must. */
    public Checked requireFinished() throws IOException {
      if (closing == null) {
        throw new IOException(
            "it is cut short: it ends at tick " + ticks + ", with no closing frame");
      }
      return this;
    }
  }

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
    long end = record.position();
    for (MatchRecord.Entry entry = record.next(); entry != null; entry = record.next()) {
      if (whole == null) {
        checkFirst(entry);
      }
      closing = null;
      switch (entry.cmd()) {
        case MatchRecord.STEP -> checkNotes(follow(record.step(entry)), end, entry);
        case MatchRecord.SNAPSHOT -> restore(entry.snapshot());
        default -> closing = close(entry);
      }
      end = entry.end();
      progress.accept(end);
    }
    if (whole == null) {
      throw new DamagedRecordException(record.position(), "it has no step", true);
    }
    Match match = whole.match();

    return new Checked(match.tick(), Duration.ofNanos(match.nanos()), closing);
  }

  /** A match begins with its first step, and each later part of it with a snapshot. */
  private void checkFirst(MatchRecord.Entry entry) throws DamagedRecordException {
    if (entry.cmd()
        != (record.opening().getPart() == 0 ? MatchRecord.STEP : MatchRecord.SNAPSHOT)) {
      throw missingBefore(entry);
    }
  }

  /** The frames that the game added in a step lie between {@code start} and that step's frame. */
  private static void checkNotes(List<Output> outputs, long start, MatchRecord.Entry step)
      throws DamagedRecordException {
    long end = start;
    for (Output output : outputs) {
      if (output instanceof Output.Note note) {
        end += Frame.HEAD_BYTES + note.data().size();
      }
    }
    if (step.offset() < end) {
      throw missingBefore(step);
    }
  }

  /** Checks that the record has all that its closing counts. */
  private Closing close(MatchRecord.Entry entry) throws DamagedRecordException, Divergence {
    Closing closing = entry.closing();
    Match match = requireNonNull(whole).match();
    if (closing.getIsOwnEnd() && !match.isClosed()) {
      throw new Divergence(
          match.tick() + 1, List.of(), "the record's steps end before the match does", null);
    }
    boolean isRolled = closing.getReason().equals(MatchRecord.ROLLED);
    // A match that was closed from outside may have had steps that never reached its record.
    if ((isRolled || closing.getIsOwnEnd()) && entry.offset() < closing.getBytesBefore()) {
      throw missingBefore(entry);
    }
    if (isRolled && match.tick() < closing.getTick()) {
      // Only silent ticks may lack their frames. The head's time bounds how many of them are run.
      int hertz = record.opening().getTickHertz();
      if (hertz == 0 || closing.getTick() / hertz != entry.frame().seconds()) {
        throw missingBefore(entry);
      }
      follow(Step.newBuilder().setTick(closing.getTick()).setDigest(Digest.of(List.of())).build());
    }
    return closing;
  }

  private static DamagedRecordException missingBefore(MatchRecord.Entry entry) {
    return new DamagedRecordException(entry.offset(), "frames are missing before this one", false);
  }

  private List<Output> follow(Step step) throws Divergence {
    if (whole == null) {
      whole = new Replayer(kind, record.opening());
    }
    List<Output> outputs = whole.follow(step);
    try {
      if (restored != null) {
        restored.follow(step);
      }
    } catch (Divergence divergence) {
      throw divergence.afterSnapshotOf(restoredAt);
    }
    return outputs;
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
