package dev.tactus.core.recording;

import com.google.protobuf.MessageLite;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Input;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Digest;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.Replayer;
import dev.tactus.core.service.OutOfMemory;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.TimerQueue;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.record.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records one match: its steps, a snapshot when one is due, and a new record when one is full. */
public final class StepRecorder {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration LONG_DELAY = Duration.ofMinutes(1);

  /** Even a silent room writes this often, which limits how much match time a crash can lose. */
  private static final long LONGEST_SILENCE = Duration.ofSeconds(30).toNanos();

  public final JournalWriteQueue queue;

  private final long cap;
  private Match match;
  private Opening opening;
  private long size;
  private long rollAt;
  private long writtenTick;
  private long writtenNanos;
  private long snapshotNanos;
  private boolean snapshotFailed;
  private long delayedSince = TimerQueue.NEVER;
  private boolean toldDelay;
  private boolean toldFull;

  /** {@code size} is that of the record so far: 0 for a new match. */
  public StepRecorder(
      Match match,
      Opening opening,
      long size,
      long snapshotNanos,
      long cap,
      JournalWriteQueue queue) {
    this.match = match;
    this.opening = opening;
    this.size = size;
    this.cap = cap;
    this.queue = queue;
    // It rolls early, since the room may not be able to give a snapshot at once.
    this.rollAt = cap / 4 * 3;
    this.writtenTick = match.tick();
    this.writtenNanos = match.nanos();
    this.snapshotNanos = snapshotNanos;
  }

  /** Whether the step that has just run needs no frame. */
  public boolean isSilent(List<Input> inputs, List<Output> outputs) {
    return opening.getTickHertz() > 0
        && size > 0
        && inputs.isEmpty()
        && outputs.isEmpty()
        && match.nanos() - writtenNanos < LONGEST_SILENCE;
  }

  /** Writes the step that just ran. The game's frames go first, so no step is without them. */
  public void write(List<Input> inputs, List<Output> outputs, Runnable onAccepted) {
    List<Frame> frames = new ArrayList<>(2);
    if (size == 0) {
      frames.add(frame(Frame.START, opening));
    }
    Step.Builder step = stepOf(inputs, outputs);
    boolean sync = isTurn(inputs, outputs);
    for (Output output : outputs) {
      if (output instanceof Output.Note note) {
        frames.add(new Frame(note.cmd(), MatchRecord.secondsOf(match.nanos()), note.data()));
      } else if (output instanceof Output.Seated seated) {
        step.addSeated(seated.player().id());
      }
      sync |=
          output instanceof Output.Closed
              || (output instanceof Output.RoomCall call && call.hasEffect());
    }
    frames.add(frame(MatchRecord.STEP, step.build()));
    append(frames, sync, onAccepted);
  }

  /**
   * Whether a player may hear of this step of a room that doesn't tick. A power cut must not take
   * such a step back.
   */
  private boolean isTurn(List<Input> inputs, List<Output> outputs) {
    return opening.getTickHertz() == 0
        && (!outputs.isEmpty()
            || inputs.stream().anyMatch(input -> input.hasSay() || input.hasLetter()));
  }

  /** Call after {@link #write}. {@code onAccepted} runs only if this writes a snapshot. */
  public void snapshotIfDue(Runnable onAccepted) {
    boolean rolls = size >= rollAt && !snapshotFailed;
    Duration every = match.snapshotInterval().orElse(Durations.FOREVER);
    if (!rolls && match.nanos() - snapshotNanos < Durations.nanos(every)) {
      return;
    }
    if (!match.canSnapshot()) {
      noteDelay();
      return;
    }
    delayedSince = TimerQueue.NEVER;
    snapshotNanos = match.nanos();
    boolean isFull = size >= rollAt;
    Optional<Frame> snapshot = takeSnapshot(isFull);
    if (!isFull) {
      snapshot.ifPresent(frame -> append(List.of(frame), false, onAccepted));
    } else if (size >= rollAt) { // Reading it back may have put the roll off.
      snapshot.ifPresent(frame -> roll(opening, frame, onAccepted));
    }
  }

  private Optional<Frame> takeSnapshot(boolean beginsRecord) {
    try {
      Snapshot snapshot = match.snapshot();
      if (beginsRecord) {
        readBack(snapshot);
      }
      snapshotFailed = false;
      return Optional.of(frame(MatchRecord.SNAPSHOT, snapshot));
    } catch (Throwable failure) {
      OutOfMemory.rethrow(failure);
      if (!snapshotFailed) {
        LOG.error("The snapshot of room {} failed", opening.getGameId(), failure);
      }
      snapshotFailed = true;
      return Optional.empty();
    }
  }

  /**
   * A record's first snapshot has nothing before it to fall back on. One that only lacks a field,
   * which may be a mere cache, puts the roll off for as long as the record has room.
   */
  private void readBack(Snapshot snapshot) throws Divergence {
    Match copy = Replayer.readBack(match, snapshot, match.kind(), opening);
    try {
      Optional<String> lost = copy.lostField(snapshot);
      if (lost.isPresent()) {
        LOG.warn(
            "The snapshots of room {} don't give back {}, which a recovery may lose once the record has rolled",
            opening.getGameId(),
            lost.get());
        rollAt = Math.max(rollAt, cap / 16 * 15);
      }
    } finally {
      copy.dispose();
    }
  }

  /**
   * Records the silent ticks so far and a snapshot, so that the next start replays nothing. Format
   * 1 gets none, since nothing would notice if its JSON had changed the state.
   */
  public void writeLastSnapshot() {
    if (match.canSnapshot() && match.kind().format() != RecordFormat.V1) {
      List<Frame> frames = new ArrayList<>(silentTicks());
      takeSnapshot(false).ifPresent(frames::add);
      append(frames, false, () -> {});
    }
  }

  /** Warns of an overdue snapshot, or nobody would notice until the record is full. */
  private void noteDelay() {
    delayedSince = Math.min(delayedSince, match.nanos());
    if (!toldDelay
        && match.snapshotInterval().isPresent()
        && match.nanos() - delayedSince >= LONG_DELAY.toNanos()) {
      toldDelay = true;
      LOG.warn(
          "Room {} of {} has waited a minute for a snapshot, since a timer, call or store operation"
              + " with a callback is always open. Use room.schedule and room.callThen instead",
          opening.getGameId(),
          opening.getKind());
    }
  }

  /** Ends the record, and begins a new one for the build that continues from this snapshot. */
  public void rollInto(Match successor, Kind kind, Snapshot snapshot, Runnable onAccepted) {
    match = successor;
    writtenTick = match.tick();
    roll(
        opening.toBuilder().setBuild(kind.build()).setVersion(kind.format().version()).build(),
        frame(MatchRecord.SNAPSHOT, snapshot),
        onAccepted);
  }

  private void roll(Opening next, Frame snapshot, Runnable onAccepted) {
    Closing closing = closing(MatchRecord.ROLLED).build();
    opening = next.toBuilder().setPart(opening.getPart() + 1).build();
    Frame start = frame(Frame.START, opening);
    size = (long) start.size() + snapshot.size();
    rollAt = Math.max(cap / 4 * 3, 2 * size);
    queue.roll(
        ClosingFrames.nameOf(closing) + "-part" + opening.getPart(),
        ClosingFrames.frameOf(closing),
        List.of(start, snapshot),
        onAccepted);
  }

  /** The closing that follows what has been written so far. */
  public Closing.Builder closing(String reason) {
    return ClosingFrames.of(match, opening, reason).setBytesBefore(size);
  }

  /** Records the silent ticks so far, and syncs. */
  public void flush(Runnable onAccepted) {
    append(silentTicks(), true, onAccepted);
  }

  private List<Frame> silentTicks() {
    return match.tick() == writtenTick
        ? List.of()
        : List.of(frame(MatchRecord.STEP, stepOf(List.of(), List.of()).build()));
  }

  /** Returns true once, when the record has reached its limit. */
  public boolean hasJustFilled() {
    boolean isNews = size >= cap && !toldFull;
    toldFull |= isNews;
    return isNews;
  }

  /** The first frame of the record that is being written. */
  public Opening opening() {
    return opening;
  }

  private void append(List<Frame> frames, boolean sync, Runnable onAccepted) {
    frames.forEach(frame -> size += frame.size());
    writtenTick = match.tick();
    writtenNanos = match.nanos();
    queue.append(frames, sync, onAccepted);
  }

  private Step.Builder stepOf(List<Input> inputs, List<Output> outputs) {
    return Step.newBuilder()
        .setTick(match.tick())
        .setNanos(opening.getTickHertz() > 0 ? 0 : match.nanos())
        .addAllInputs(inputs)
        .setTimeout(match.timeout())
        .setDigest(Digest.of(outputs));
  }

  private Frame frame(int cmd, MessageLite data) {
    return new Frame(cmd, MatchRecord.secondsOf(match.nanos()), data.toByteString());
  }
}
