package dev.tactus.core.replay;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.tactus.core.journal.Closing;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.journal.Snapshot;
import dev.tactus.core.journal.Step;
import dev.tactus.core.match.Match;
import dev.tactus.core.timer.Cadence;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the frames that Tactus wrote for one match, and skips the game's own. */
public final class MatchRecord implements Closeable {
  /** The newest version that this Tactus reads. */
  public static final int VERSION = RecordFormat.CURRENT.version();

  public static final int STEP = 871;
  public static final int SNAPSHOT = Frame.SNAPSHOT;

  /** The reason at the end of a record whose match goes on in another. */
  public static final String ROLLED = "rolled";

  private static final int MOST_HERTZ = 1000;

  /** One frame, which is parsed only if it is needed. */
  public record Entry(Frame frame, long offset) {
    public int cmd() {
      return frame.cmd();
    }

    public long end() {
      return offset + frame.size();
    }

    public Snapshot snapshot() throws DamagedRecordException {
      return parse(Snapshot.parser());
    }

    public Closing closing() throws DamagedRecordException {
      return parse(Closing.parser());
    }

    private <M> M parse(Parser<M> parser) throws DamagedRecordException {
      try {
        return parser.parseFrom(frame.data());
      } catch (InvalidProtocolBufferException garbled) {
        throw damage("the data of this frame is not what cmd " + cmd() + " holds");
      }
    }

    private DamagedRecordException damage(String cause) {
      return new DamagedRecordException(offset, cause, false);
    }
  }

  private final Frames frames;
  private final Opening opening;
  private final long firstOffset;

  /** Takes ownership of {@code frames}, and closes them if they aren't a match's record. */
  public MatchRecord(Frames frames) throws IOException {
    this.frames = frames;
    try {
      Optional<Frame> first = Optional.ofNullable(frames.next());
      this.firstOffset = first.map(Frame::size).orElse(0);
      this.opening =
          first
              .flatMap(MatchRecord::openingOf)
              .orElseThrow(
                  () ->
                      new DamagedRecordException(
                          0, "it doesn't begin as a Tactus match does", false));
      if (opening.getVersion() > VERSION) {
        throw new IOException(
            "its format is version %d, and this Tactus reads up to %d"
                .formatted(opening.getVersion(), VERSION));
      }
    } catch (IOException unreadable) {
      frames.close();
      throw unreadable;
    }
  }

  /** What a record's first frame says, if Tactus wrote it. */
  public static Optional<Opening> openingOf(Frame first) {
    try {
      return Optional.of(new Entry(first, 0).parse(Opening.parser()))
          .filter(found -> first.cmd() == Frame.START && found.getVersion() > 0)
          .filter(found -> found.getVersion() > VERSION || isPlayable(found));
    } catch (DamagedRecordException foreign) {
      return Optional.empty();
    }
  }

  private static boolean isPlayable(Opening found) {
    return found.getSeed().size() == Match.SEED_BYTES
        && found.getTickHertz() >= 0
        && found.getTickHertz() <= MOST_HERTZ;
  }

  public Opening opening() {
    return opening;
  }

  /** Whether the record has nothing before this entry but its opening. */
  boolean beginsWith(Entry entry) {
    return entry.offset() == firstOffset;
  }

  /** The next step, snapshot or closing; null at the end. */
  public @Nullable Entry next() throws IOException {
    for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
      if (frame.cmd() == STEP || frame.cmd() == SNAPSHOT || frame.cmd() == Frame.END) {
        return new Entry(frame, frames.position() - frame.size());
      }
    }
    return null;
  }

  /** As {@link #next}, but treats a torn last write as the end. */
  public @Nullable Entry nextUnlessTorn() throws IOException {
    try {
      return next();
    } catch (DamagedRecordException damage) {
      if (damage.isTornTail()) {
        return null;
      }
      throw damage;
    }
  }

  /** Checks the time against the header, or one corrupt byte could ask for years of ticks. */
  public Step step(Entry entry) throws DamagedRecordException {
    Step step = entry.parse(Step.parser());
    int hertz = opening.getTickHertz();
    long seconds =
        hertz > 0 ? step.getTick() / hertz : TimeUnit.NANOSECONDS.toSeconds(step.getNanos());
    if (step.getTick() < 0
        || step.getNanos() < 0
        || seconds != Integer.toUnsignedLong(entry.frame().seconds())) {
      throw entry.damage("the time of this step is not that of its head");
    }
    return step;
  }

  /** A step's match time. */
  public long nanosOf(Step step) {
    int hertz = opening.getTickHertz();
    return hertz > 0 ? Cadence.timeOf(step.getTick(), hertz) : step.getNanos();
  }

  /** Converts match time to the seconds in a frame's header. */
  public static int secondsOf(long nanos) {
    return (int) TimeUnit.NANOSECONDS.toSeconds(nanos);
  }

  /** The bytes read so far. */
  public long position() {
    return frames.position();
  }

  @Override
  public void close() throws IOException {
    frames.close();
  }
}
