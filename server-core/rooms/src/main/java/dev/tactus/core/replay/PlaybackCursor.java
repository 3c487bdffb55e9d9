package dev.tactus.core.replay;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Match;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Plays a record in small pieces, from any point. Each call runs a bounded number of steps, so a
 * long seek doesn't hold its thread and can be abandoned. The room's calls are never made, since
 * their results are recorded inputs.
 */
public final class PlaybackCursor implements Closeable {
  private static final int BATCH_STEPS = 64;
  private static final int BATCH_BYTES = 1 << 20;
  private static final int SEEK_STEPS = 2000;
  private static final long NONE = -1;

  /** What the viewers are told at the end. */
  public record Ending(String reason, ByteString outcome) {}

  /** {@code ending} is null while more follows. */
  public record Batch(List<VisibleStep> steps, @Nullable Ending ending) {}

  private final PlaybackSource source;
  private @Nullable Pass pass;
  private long seekTarget = NONE;

  /** Once a snapshot has failed, each seek runs from the record's start. */
  private boolean usesSnapshots = true;

  public PlaybackCursor(PlaybackSource source) {
    this.source = source;
  }

  /**
   * Moves toward the last step before a match time. Returns the state there, or empty if it must be
   * called again.
   */
  public Optional<VisibleStep> seekTo(long nanos) throws IOException, Divergence {
    try {
      return approach(nanos);
    } catch (Divergence divergence) {
      if (!usesSnapshots) {
        throw divergence;
      }
      usesSnapshots = false;
      seekTarget = NONE;
      close();
      return Optional.empty();
    }
  }

  private Optional<VisibleStep> approach(long nanos) throws IOException, Divergence {
    if (seekTarget != nanos) {
      seekTarget = nanos;
      long snapshot = usesSnapshots ? lastSnapshotBefore(nanos) : 0;
      if (pass == null || pass.match().nanos() >= nanos || pass.record.position() < snapshot) {
        close();
        pass = new Pass(new MatchRecord(source.opener().open()));
        pass.beginAt(snapshot);
      }
    }
    Pass current = requireNonNull(pass);
    for (int i = 0; i < SEEK_STEPS; i++) {
      if (current.playBefore(nanos) == null) {
        seekTarget = NONE;
        return Optional.of(current.currentState());
      }
    }
    return Optional.empty();
  }

  /** The next steps after the last batch or seek. */
  public Batch next() throws IOException, Divergence {
    Pass current = requireNonNull(pass);
    List<VisibleStep> steps = new ArrayList<>();
    for (long bytes = 0; steps.size() < BATCH_STEPS && bytes < BATCH_BYTES; ) {
      VisibleStep visible = current.playBefore(Long.MAX_VALUE);
      if (visible == null) {
        return new Batch(steps, current.filter.ending().orElseGet(this::endingFromOutside));
      }
      steps.add(visible);
      bytes += visible.bytes();
    }
    return new Batch(steps, null);
  }

  /** Whether the match is over. If its record has no end yet, only running it can tell. */
  public boolean hasEnded() throws IOException, Divergence {
    if (source.isWhole()) {
      return !source.outline().closing().getReason().equals(MatchRecord.ROLLED);
    }
    Optional<VisibleStep> last = Optional.empty();
    while (last.isEmpty()) {
      last = seekTo(Long.MAX_VALUE);
    }
    return requireNonNull(pass).match().isClosed();
  }

  private Ending endingFromOutside() {
    String reason = source.isWhole() ? source.outline().closing().getReason() : "record_ends";
    return new Ending(reason, ByteString.EMPTY);
  }

  /** The offset of the last snapshot before that time, or 0 if there is none. */
  private long lastSnapshotBefore(long nanos) throws IOException {
    long offset = 0;
    long seconds = TimeUnit.NANOSECONDS.toSeconds(nanos);
    try (MatchRecord record = new MatchRecord(source.opener().open())) {
      for (MatchRecord.Entry entry = nextOf(record);
          entry != null && entry.frame().seconds() <= seconds;
          entry = nextOf(record)) {
        if (entry.cmd() == MatchRecord.SNAPSHOT
            && (entry.frame().seconds() < seconds || entry.snapshot().getNanos() < nanos)) {
          offset = entry.offset();
        }
      }
    }
    return offset;
  }

  /** Stops before any damage, and before anything that was written after the source was opened. */
  private MatchRecord.@Nullable Entry nextOf(MatchRecord record) throws IOException {
    return record.position() < source.outline().position() ? record.next() : null;
  }

  @Override
  public void close() throws IOException {
    if (pass != null) {
      Replayer.drop(pass.replayer);
      pass.record.close();
      pass = null;
    }
  }

  /** One run over the record, forward only. */
  private final class Pass {
    final MatchRecord record;
    ViewFilter filter = new ViewFilter(source.viewpoint(), List.of());
    private Replayer replayer;
    private @Nullable Step upcoming;

    Pass(MatchRecord record) {
      this.record = record;
      this.replayer = new Replayer(source.kind(), record.opening());
    }

    /** In a record that continues a rolled one, the first entry is a snapshot too. */
    void beginAt(long offset) throws IOException, Divergence {
      MatchRecord.Entry entry = nextOf(record);
      while (entry != null && entry.offset() < offset) {
        entry = nextOf(record);
      }
      if (entry != null && entry.cmd() == MatchRecord.SNAPSHOT) {
        Snapshot snapshot = entry.snapshot();
        replayer = Replayer.from(snapshot, source.kind(), record.opening());
        if (!record.beginsWith(entry)) {
          replayer.requireWhole(snapshot);
        }
        filter = new ViewFilter(source.viewpoint(), match().players());
        filter.see(match(), match().standing());
      } else if (entry != null && entry.cmd() == MatchRecord.STEP) {
        upcoming = record.step(entry);
      }
    }

    /** Runs the next step, unless there is none before that time. */
    @Nullable VisibleStep playBefore(long nanos) throws IOException, Divergence {
      while (upcoming == null) {
        MatchRecord.Entry entry = nextOf(record);
        if (entry == null) {
          return null;
        }
        upcoming = entry.cmd() == MatchRecord.STEP ? record.step(entry) : null;
      }
      Step step = upcoming;
      if (record.nanosOf(step) >= nanos) {
        return null;
      }
      upcoming = null;
      return filter.see(match(), replayer.follow(step));
    }

    VisibleStep currentState() {
      return new VisibleStep(match().tick(), match().nanos(), List.of(), filter.state());
    }

    Match match() {
      return replayer.match();
    }
  }
}
