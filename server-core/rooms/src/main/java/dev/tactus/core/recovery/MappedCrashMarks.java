package dev.tactus.core.recovery;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Marks in a mapped file, which the OS keeps however the process dies. */
final class MappedCrashMarks implements CrashMarks {
  private static final Logger LOG = LoggerFactory.getLogger("records");

  /** A slot has a mark, and then the game's id. */
  private static final int SLOT_BYTES = CrashMark.BYTES + Long.BYTES;

  private static final int BLOCK_BYTES = 1024 * SLOT_BYTES;

  private final Path file;
  private final Map<Long, ByteBuffer> used = new ConcurrentHashMap<>();
  private final Deque<ByteBuffer> free = new ArrayDeque<>();
  private boolean isOpen;

  MappedCrashMarks(Path file) {
    this.file = file;
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public synchronized CrashMark read(long gameId) throws IOException {
    if (!isOpen && Files.exists(file)) {
      Map<Long, CrashMark> left = lastRun();
      Files.delete(file);
      countDeath(left);
    }
    isOpen = true;
    ByteBuffer slot = used.get(gameId);
    return slot == null ? CrashMark.NONE : CrashMark.readFrom(slot);
  }

  private Map<Long, CrashMark> lastRun() throws IOException {
    Map<Long, CrashMark> marks = new HashMap<>();
    ByteBuffer all = ByteBuffer.wrap(Files.readAllBytes(file));
    for (int at = 0; at + SLOT_BYTES <= all.limit(); at += SLOT_BYTES) {
      CrashMark mark = CrashMark.readFrom(all.slice(at, SLOT_BYTES));
      if (mark.state() != CrashMark.State.IDLE || mark.blame() > 0) {
        marks.put(all.getLong(at + CrashMark.BYTES), mark);
      }
    }
    return marks;
  }

  /** A match is blamed only if no other was running, or no other that was under suspicion. */
  private void countDeath(Map<Long, CrashMark> marks) {
    List<CrashMark> running =
        marks.values().stream().filter(mark -> mark.state() != CrashMark.State.IDLE).toList();
    long suspects = running.stream().filter(mark -> mark.blame() > 0).count();
    marks.forEach(
        (gameId, mark) -> {
          boolean isAlone = running.size() == 1 || (suspects == 1 && mark.blame() > 0);
          if (mark.state() != CrashMark.State.IDLE) {
            LOG.warn("This node died while running room {}", Long.toUnsignedString(gameId));
          }
          write(
              gameId,
              (isAlone || mark.state() == CrashMark.State.IDLE
                      ? mark
                      : mark.in(CrashMark.State.UNKNOWN, 0))
                  .afterDeath());
        });
  }

  @Override
  public void write(long gameId, CrashMark mark) {
    ByteBuffer slot = used.get(gameId);
    mark.writeTo(slot == null ? allocate(gameId) : slot);
    if (mark.equals(CrashMark.NONE)) {
      release(gameId);
    }
  }

  private synchronized ByteBuffer allocate(long gameId) {
    if (free.isEmpty()) {
      ByteBuffer block = grow();
      for (int at = 0; at < BLOCK_BYTES; at += SLOT_BYTES) {
        free.add(block.slice(at, SLOT_BYTES));
      }
    }
    return used.computeIfAbsent(gameId, first -> free.remove().putLong(CrashMark.BYTES, gameId));
  }

  private synchronized void release(long gameId) {
    Optional.ofNullable(used.remove(gameId)).ifPresent(free::push);
  }

  /**
   * The block is written before it is mapped, since a full disk would otherwise crash a later step.
   */
  private ByteBuffer grow() {
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      long end = channel.size() / BLOCK_BYTES * BLOCK_BYTES;
      channel.truncate(end);
      Files.write(file, new byte[BLOCK_BYTES], StandardOpenOption.APPEND);
      return channel.map(FileChannel.MapMode.READ_WRITE, end, BLOCK_BYTES);
    } catch (IOException unwritable) {
      LOG.error("A room that kills this node won't be found out: {}", unwritable.toString());
      return ByteBuffer.allocate(BLOCK_BYTES);
    }
  }
}
