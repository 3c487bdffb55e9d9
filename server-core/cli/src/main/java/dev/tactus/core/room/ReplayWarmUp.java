package dev.tactus.core.room;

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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replays the last stretch of other nodes' matches, and throws the result away. A node that has
 * just started would otherwise load and compile a game's code while the players of a takeover wait.
 */
record ReplayWarmUp(SharedJournal journal, Kinds kinds, Scheduler clock) {
  private static final Logger LOG = LoggerFactory.getLogger("cluster");
  private static final Duration LONGEST = Duration.ofSeconds(3);
  private static final int MOST_MATCHES = 200;

  /** It blocks, and changes nothing. */
  void run() {
    long end = clock.nanos() + LONGEST.toNanos();
    try {
      for (long id : journal.owners().keySet().stream().limit(MOST_MATCHES).toList()) {
        if (clock.nanos() < end) {
          replay(id, end);
        }
      }
    } catch (IOException away) {
      LOG.debug("No rehearsal: {}", away.toString());
    }
  }

  private void replay(long id, long end) {
    try (MatchRecord record = new MatchRecord(new Until(journal.readLatest(id), clock, end))) {
      if (MatchRestorer.of(record, kinds.kindOf(record.opening()))
          instanceof MatchRestorer.Restored restored) {
        restored.match().dispose();
      }
    } catch (IOException | Divergence | RuntimeException unfit) {
      LOG.debug("Room {} can't be rehearsed: {}", Long.toUnsignedString(id), unfit.toString());
    }
  }

  /** A match with no snapshots may be hours long. */
  private record Until(Frames frames, Scheduler clock, long end) implements Frames {
    @Override
    public @Nullable Frame next() throws IOException {
      return clock.nanos() < end ? frames.next() : null;
    }

    @Override
    public long position() {
      return frames.position();
    }

    @Override
    public void close() throws IOException {
      frames.close();
    }
  }
}
