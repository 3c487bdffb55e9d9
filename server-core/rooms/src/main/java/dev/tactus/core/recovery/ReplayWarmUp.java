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
import java.util.Collections;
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

  /** One pass loads the code, and the JVM needs more to compile it. */
  private static final int PASSES = 5;

  /** It blocks, and changes nothing. */
  public void run(List<Long> gameIds) {
    long end = clock.nanos() + LONGEST.toNanos();
    long began = clock.nanos();
    Collections.nCopies(PASSES, gameIds).stream()
        .flatMap(List::stream)
        .takeWhile(id -> clock.nanos() < end)
        .forEach(id -> replay(id, end));
    LOG.info(
        "Warmed up on {} of another node's matches in {} ms",
        gameIds.size(),
        (clock.nanos() - began) / 1_000_000);
  }

  private void replay(long id, long end) {
    try (MatchRecord record = new MatchRecord(new Until(journal.readLatest(id), clock, end))) {
      MatchRestorer restorer = new MatchRestorer(record.opening(), kinds.kindOf(record.opening()));
      try {
        restorer.follow(record);
      } finally {
        restorer.dispose();
      }
    } catch (IOException | Divergence | RuntimeException unfit) {
      LOG.debug(
          "Room {} can't be replayed for the warm-up: {}",
          Long.toUnsignedString(id),
          unfit.toString());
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
