package dev.tactus.core.lobby;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ids that are never reused: a counter above the server's id. The counter starts past the clock, in
 * case {@code data_dir} was wiped, and past a mark on disk, in case the clock went back. Safe on
 * any thread.
 */
public final class GameIds {
  private static final Logger LOG = LoggerFactory.getLogger("rooms");
  private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");
  private static final int SERVER_BITS = 16;
  private static final long BLOCK = 200_000;

  private final Path file;
  private final int server;
  private final Executor blocking;
  private long last;
  private long marked;
  private boolean marking;

  public GameIds(Conf conf, Executor blocking) {
    this.file = conf.dataDir().resolve("game-ids");
    this.server = conf.server().id();
    this.blocking = blocking;
  }

  public synchronized void open(Instant now) throws IOException {
    last = Math.max(0, Duration.between(EPOCH, now).toMillis());
    try {
      last =
          Math.max(last, Files.exists(file) ? Long.parseLong(Files.readString(file).strip()) : 0);
    } catch (NumberFormatException damaged) {
      throw new IOException(file + " is damaged; if the clock is right, delete it", damaged);
    }
    write(last + BLOCK);
    marked = last + BLOCK;
  }

  synchronized long next() {
    if (marked - last < BLOCK / 2 && !marking) {
      long mark = marked + BLOCK;
      blocking.execute(() -> extend(mark));
      marking = true;
    }
    if (last == marked) {
      throw new TactusException(503, "no_game_id", "The server can't write to its disk.");
    }
    return ++last << SERVER_BITS | server;
  }

  /** Empty for text that is no id. */
  public static OptionalLong parse(String room) {
    try {
      return OptionalLong.of(Long.parseUnsignedLong(room));
    } catch (NumberFormatException notOne) {
      return OptionalLong.empty();
    }
  }

  /** The id of the node that has made this one. */
  public static int makerOf(long gameId) {
    return (int) (gameId & ((1 << SERVER_BITS) - 1));
  }

  private void extend(long mark) {
    long reached = mark;
    try {
      write(mark);
    } catch (IOException unwritable) {
      LOG.error("{} can't be written: {}", file, unwritable.toString());
      reached = 0;
    }
    synchronized (this) {
      marked = Math.max(marked, reached);
      marking = false;
    }
  }

  private void write(long mark) throws IOException {
    DurableFiles.replace(file, (mark + "\n").getBytes(UTF_8));
  }
}
