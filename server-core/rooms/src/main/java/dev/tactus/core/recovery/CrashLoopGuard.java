package dev.tactus.core.recovery;

import dev.tactus.core.room.StepWatcher;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a restored match that kills its process, so that it can't do so for ever. Each watched
 * match has a slot in a mapped file, which is marked while its code runs. The OS keeps that however
 * the process dies, and the next start gives the match a strike. Its methods block, and are safe on
 * any thread.
 */
public final class CrashLoopGuard {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  /** One strike may be chance: an operator's kill, or another match's fault. */
  private static final int STRIKES_TO_SET_ASIDE = 2;

  private static final Duration SHARED_STRIKE_LIFETIME = Duration.ofHours(1);

  // A slot holds the game's id, then its strikes, then whether it is running.
  private static final int SLOT_BYTES = 16;
  private static final int STRIKES = 8;
  private static final int RUNNING = 12;
  private static final int BLOCK_BYTES = 1024 * SLOT_BYTES;

  private final Path file;
  private final @Nullable ClusterDirectory shared;
  private final Map<Long, ByteBuffer> used = new HashMap<>();
  private final Deque<ByteBuffer> free = new ArrayDeque<>();

  private boolean isOpen;

  /** In a cluster a match goes from node to node, so its strikes are counted in {@code shared}. */
  public CrashLoopGuard(Path dataDir, @Nullable ClusterDirectory shared) {
    this.file = dataDir.resolve("recovering");
    this.shared = shared;
  }

  /** The first call that succeeds gives a strike to each match that the last run died in. */
  public synchronized void open() throws IOException {
    if (isOpen || !Files.exists(file)) {
      isOpen = true;
      return;
    }
    Map<Long, Integer> carried = new LinkedHashMap<>();
    for (ByteBuffer old = ByteBuffer.wrap(Files.readAllBytes(file));
        old.remaining() >= SLOT_BYTES; ) {
      long gameId = old.getLong();
      int strikes = old.getInt();
      boolean wasRunning = old.getInt() != 0;
      if (wasRunning) {
        LOG.warn("This node died while running room {}", Long.toUnsignedString(gameId));
      }
      if (shared == null && (wasRunning || strikes > 0)) {
        carried.put(gameId, strikes + (wasRunning ? 1 : 0));
      } else if (shared != null && wasRunning) {
        shared.lease(
            nameOf(gameId), Integer.toString(sharedStrikes(gameId) + 1), SHARED_STRIKE_LIFETIME);
      }
    }
    Files.delete(file);
    isOpen = true;
    carried.forEach((gameId, strikes) -> slotOf(gameId).putInt(STRIKES, strikes));
  }

  Watch watch(long gameId) throws IOException {
    open();
    int elsewhere = sharedStrikes(gameId);
    ByteBuffer slot = slotOf(gameId);
    return new Watch(gameId, slot, slot.getInt(STRIKES) + elsewhere);
  }

  private int sharedStrikes(long gameId) throws IOException {
    String strikes = shared == null ? "" : shared.get(nameOf(gameId));
    return strikes.isEmpty() ? 0 : Integer.parseInt(strikes);
  }

  private static String nameOf(long gameId) {
    return "strikes:" + Long.toUnsignedString(gameId);
  }

  private synchronized ByteBuffer slotOf(long gameId) {
    if (free.isEmpty()) {
      ByteBuffer block = grow();
      for (int at = 0; at < BLOCK_BYTES; at += SLOT_BYTES) {
        free.add(block.slice(at, SLOT_BYTES));
      }
    }
    return used.computeIfAbsent(gameId, first -> free.remove().putLong(0, gameId));
  }

  /**
   * The block is written before it is mapped, since a full disk would otherwise crash a later step.
   */
  private ByteBuffer grow() {
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      Files.write(file, new byte[BLOCK_BYTES], StandardOpenOption.APPEND);

      return channel.map(FileChannel.MapMode.READ_WRITE, channel.size() - BLOCK_BYTES, BLOCK_BYTES);
    } catch (IOException unwritable) {
      LOG.error("A room that kills this node won't be found out: {}", unwritable.toString());
      return ByteBuffer.allocate(BLOCK_BYTES);
    }
  }

  private synchronized void release(long gameId, ByteBuffer slot) {
    if (slot.getInt(STRIKES) == 0 && used.remove(gameId) != null) {
      free.push(slot);
    }
  }

  /** One match's slot. */
  final class Watch implements StepWatcher {
    final int strikes;

    private final long gameId;
    private final ByteBuffer slot;

    private Watch(long gameId, ByteBuffer slot, int strikes) {
      this.gameId = gameId;
      this.slot = slot;
      this.strikes = strikes;
    }

    boolean isGuilty() {
      return strikes >= STRIKES_TO_SET_ASIDE;
    }

    @Override
    public void beforeStep() {
      slot.putInt(RUNNING, 1);
    }

    @Override
    public void afterStep() {
      slot.putInt(RUNNING, 0);
    }

    @Override
    public void close(boolean hasSurvived) {
      if (hasSurvived) {
        slot.putInt(STRIKES, 0);
      }
      release(gameId, slot);
    }
  }
}
