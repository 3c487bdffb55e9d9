package dev.tactus.core.room;

import static java.util.Objects.requireNonNull;

import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@link CrashLoopGuard} for a cluster, in which a match that kills its process would go round the
 * nodes. Only a node's own disk knows what it died in, so it tells the directory when it starts
 * again. The methods block, and are safe on any thread.
 */
final class FarSuspects {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration STRIKE_LIFETIME = Duration.ofHours(1);

  /** They are used in turn, so only the latest so many matches to be taken over are watched. */
  private static final int SLOTS = 16_384;

  private final Path file;
  private final ClusterDirectory directory;
  private @Nullable ByteBuffer slots;
  private int next;

  FarSuspects(Path dataDir, ClusterDirectory directory) {
    this.file = dataDir.resolve("adopted");
    this.directory = directory;
  }

  /** The first call that succeeds gives a strike to each match that the last run died in. */
  synchronized void open() throws IOException {
    if (slots != null) {
      return;
    }
    for (CrashLoopGuard.Trace trace : CrashLoopGuard.read(file)) {
      if (trace.wasRunning()) {
        LOG.warn("This node died while running room {}", Long.toUnsignedString(trace.gameId()));
        directory.lease(
            nameOf(trace.gameId()),
            Integer.toString(strikesOf(trace.gameId()) + 1),
            STRIKE_LIFETIME);
      }
    }
    byte[] blank = new byte[SLOTS * CrashLoopGuard.SLOT_BYTES];
    try {
      slots = CrashLoopGuard.replace(file, blank);
    } catch (IOException unwritable) {
      LOG.error("A room that kills this node won't be found out: {}", unwritable.toString());
      slots = ByteBuffer.wrap(blank);
    }
  }

  CrashLoopGuard.Mark markOf(long gameId) throws IOException {
    int strikes = strikesOf(gameId);
    synchronized (this) {
      next = (next + 1) % SLOTS;
      return CrashLoopGuard.Mark.of(requireNonNull(slots), next, gameId, strikes);
    }
  }

  private int strikesOf(long gameId) throws IOException {
    String strikes = directory.get(nameOf(gameId));
    return strikes.isEmpty() ? 0 : Integer.parseInt(strikes);
  }

  private static String nameOf(long gameId) {
    return "strikes:" + Long.toUnsignedString(gameId);
  }
}
