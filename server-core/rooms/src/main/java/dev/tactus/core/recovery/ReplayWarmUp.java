package dev.tactus.core.recovery;

import dev.tactus.core.replay.Divergence;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.replay.MatchRestorer;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.SharedJournal;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the last stretch of other nodes' matches, and throws the result away. A node that has
 * just started would otherwise load and compile a game's code while the players of a takeover wait.
 */
public record ReplayWarmUp(SharedJournal journal, Kinds kinds, Scheduler clock) {
  private static final Logger LOG = LoggerFactory.getLogger("cluster");
  private static final Duration LONGEST = Duration.ofSeconds(3);

  /** A match with no snapshots may be hours long. */
  private static final int FRAMES_A_MATCH = 200;

  /** One pass loads the code, and the JVM needs many to compile it. */
  private static final int PASSES = 30;

  /** It blocks, and changes nothing. */
  public void run(List<Long> gameIds) {
    long end = clock.nanos() + LONGEST.toNanos();
    try {
      List<List<Frame>> records = new ArrayList<>();
      for (long id : gameIds) {
        records.add(read(id));
      }
      for (int done = 0; done < PASSES * records.size() && clock.nanos() < end; done++) {
        replay(records.get(done % records.size()));
      }
    } catch (IOException | Divergence | RuntimeException unfit) {
      LOG.debug("The warm-up for takeovers has ended early: {}", unfit.toString());
    }
  }

  private List<Frame> read(long id) throws IOException {
    List<Frame> read = new ArrayList<>();
    try (Frames frames = journal.readLatest(id)) {
      for (Frame frame; read.size() < FRAMES_A_MATCH && (frame = frames.next()) != null; ) {
        read.add(frame);
      }
    }
    return read;
  }

  private void replay(List<Frame> frames) throws IOException, Divergence {
    try (MatchRecord record = new MatchRecord(new InMemory(frames.iterator()))) {
      MatchRestorer restorer = new MatchRestorer(record.opening(), kinds.kindOf(record.opening()));
      try {
        restorer.follow(record, tick -> HeapCheck.requireSpace());
      } finally {
        restorer.dispose();
      }
    }
  }

  private static final class InMemory implements Frames {
    private final Iterator<Frame> frames;
    private long position;

    InMemory(Iterator<Frame> frames) {
      this.frames = frames;
    }

    @Override
    public @Nullable Frame next() {
      Frame frame = frames.hasNext() ? frames.next() : null;
      position += frame == null ? 0 : frame.size();
      return frame;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public void close() {}
  }
}
