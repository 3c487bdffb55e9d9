package dev.tactus.core.replay;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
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
 * Plays a record a little at a time, from any point. Each call runs a bounded number of steps, so
 * that a long seek shares its thread and can be given up. Errands are never run: their results are
 * among the recorded inputs.
 */
public final class PlaybackCursor implements Closeable {
  private static final int BATCH_STEPS = 64;
  private static final int BATCH_BYTES = 1 << 20;
  private static final int WOUND_STEPS = 2000;
  private static final long NONE = -1;

  /** What the viewers are told at the end. */
  public record Ending(String reason, ByteString outcome) {}

  /** {@code ending} is null while more follows. */
  public record Batch(List<VisibleStep> scenes, @Nullable Ending ending) {}

  private final PlaybackSource programme;
  private @Nullable Pass pass;
  private long windingTo = NONE;

  public PlaybackCursor(PlaybackSource programme) {
    this.programme = programme;
  }

  /**
   * Winds toward the last step before a match time, and gives the state there once it has arrived.
   * Call it again until then.
   */
  public Optional<VisibleStep> windTo(long nanos) throws IOException, Divergence {
    if (windingTo != nanos) {
      windingTo = nanos;
      long snapshot = lastSnapshotBefore(nanos);
      if (pass == null || pass.match().nanos() >= nanos || pass.record.position() < snapshot) {
        close();
        pass = new Pass(new MatchRecord(programme.source().open()));
        pass.beginAt(snapshot);
      }
    }
    Pass current = requireNonNull(pass);
    for (int i = 0; i < WOUND_STEPS; i++) {
      if (current.playBefore(nanos) == null) {
        windingTo = NONE;
        return Optional.of(current.still());
      }
    }
    return Optional.empty();
  }

  /** The scenes that follow those that were given, or the place that was wound to. */
  public Batch next() throws IOException, Divergence {
    Pass current = requireNonNull(pass);
    List<VisibleStep> scenes = new ArrayList<>();
    for (long bytes = 0; scenes.size() < BATCH_STEPS && bytes < BATCH_BYTES; ) {
      VisibleStep scene = current.playBefore(Long.MAX_VALUE);
      if (scene == null) {
        return new Batch(scenes, current.eyes.ending().orElseGet(this::endingFromOutside));
      }
      scenes.add(scene);
      bytes += scene.bytes();
    }
    return new Batch(scenes, null);
  }

  /** Whether the match is over. If its record has no end yet, only running it can tell. */
  public boolean hasEnded() throws IOException, Divergence {
    if (programme.isWhole()) {
      return true;
    }
    Optional<VisibleStep> last = Optional.empty();
    while (last.isEmpty()) {
      last = windTo(Long.MAX_VALUE);
    }
    return requireNonNull(pass).match().isClosed();
  }

  private Ending endingFromOutside() {
    String reason = programme.isWhole() ? programme.remains().closing().getReason() : "record_ends";
    return new Ending(reason, ByteString.EMPTY);
  }

  /** Its offset, or 0 for none. */
  private long lastSnapshotBefore(long nanos) throws IOException {
    long offset = 0;
    long seconds = TimeUnit.NANOSECONDS.toSeconds(nanos);
    try (MatchRecord record = new MatchRecord(programme.source().open())) {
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

  /** Stops short of any damage, and of whatever has been written since the programme was made. */
  private MatchRecord.@Nullable Entry nextOf(MatchRecord record) throws IOException {
    return record.position() < programme.remains().position() ? record.next() : null;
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
    ViewFilter eyes = new ViewFilter(programme.eyes(), List.of());
    private Replayer replayer;
    private @Nullable Step upcoming;

    Pass(MatchRecord record) {
      this.record = record;
      this.replayer = new Replayer(programme.kind(), record.opening());
    }

    /** The first entry is a snapshot too, in a record that goes on from a rolled one. */
    void beginAt(long offset) throws IOException, Divergence {
      MatchRecord.Entry entry = nextOf(record);
      while (entry != null && entry.offset() < offset) {
        entry = nextOf(record);
      }
      if (entry != null && entry.cmd() == MatchRecord.SNAPSHOT) {
        replayer = Replayer.from(entry.snapshot(), programme.kind(), record.opening());
        eyes = new ViewFilter(programme.eyes(), match().players());
        eyes.see(match(), match().standing());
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
      return eyes.see(match(), replayer.follow(step));
    }

    VisibleStep still() {
      return new VisibleStep(match().tick(), match().nanos(), List.of(), eyes.state());
    }

    Match match() {
      return replayer.match();
    }
  }
}
