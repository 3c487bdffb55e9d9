package dev.tactus.core.room;

import dev.tactus.core.io.DurableFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds a recovered match that kills the process, so that it can't do so at every start. Each has a
 * slot in a mapped file, which is marked while its code runs: the OS keeps that, however the
 * process dies. A slot has the game's id, its strikes and the mark.
 */
final class CrashLoopGuard {
  /**
   * How long a match is still watched after it has passed the point where the last run may have
   * died.
   */
  static final Duration PROBATION = Duration.ofSeconds(60);

  /** One strike may be chance: an operator's kill, or another match's fault. */
  private static final int STRIKES_TO_SET_ASIDE = 2;

  static final int SLOT_BYTES = 16;
  private static final int STRIKES = 8;
  private static final int RUNNING = 12;

  /** One match's slot. Once that has gone to another match, the mark changes nothing. */
  record Mark(ByteBuffer slot, long gameId) {
    static final Mark NONE = new Mark(ByteBuffer.allocate(0), 0);

    /** Gives a slot to a match. */
    static Mark of(ByteBuffer slots, int number, long gameId, int strikes) {
      ByteBuffer slot = slots.slice(number * SLOT_BYTES, SLOT_BYTES);
      return new Mark(slot.putInt(RUNNING, 0).putLong(0, gameId).putInt(STRIKES, strikes), gameId);
    }

    void enter() {
      put(RUNNING, 1);
    }

    void leave() {
      put(RUNNING, 0);
    }

    void acquit() {
      put(STRIKES, 0);
    }

    boolean isSuspect() {
      return isOwn() && slot.getInt(STRIKES) > 0;
    }

    boolean isGuilty() {
      return isOwn() && slot.getInt(STRIKES) >= STRIKES_TO_SET_ASIDE;
    }

    private boolean isOwn() {
      return slot.capacity() > 0 && slot.getLong(0) == gameId;
    }

    private void put(int field, int value) {
      if (isOwn()) {
        slot.putInt(field, value);
      }
    }
  }

  private CrashLoopGuard() {}

  /** Gives each of these matches a mark, with a strike more for one that the last run died in. */
  static Map<Long, Mark> open(Path file, List<Long> gameIds) throws IOException {
    Map<Long, Integer> strikes = new HashMap<>();
    read(file)
        .forEach(slot -> strikes.put(slot.gameId(), slot.strikes() + (slot.wasRunning() ? 1 : 0)));
    if (gameIds.isEmpty()) {
      Files.deleteIfExists(file);
      return Map.of();
    }
    ByteBuffer fresh = ByteBuffer.allocate(gameIds.size() * SLOT_BYTES);
    gameIds.forEach(id -> fresh.putLong(id).putInt(strikes.getOrDefault(id, 0)).putInt(0));
    ByteBuffer slots = replace(file, fresh.array());
    Map<Long, Mark> marks = new LinkedHashMap<>();
    for (long id : gameIds) {
      marks.put(id, new Mark(slots.slice(marks.size() * SLOT_BYTES, SLOT_BYTES), id));
    }
    return marks;
  }

  /** A slot as the last run left it. */
  record Trace(long gameId, int strikes, boolean wasRunning) {}

  static List<Trace> read(Path file) throws IOException {
    ByteBuffer old = ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
    List<Trace> traces = new ArrayList<>();
    while (old.remaining() >= SLOT_BYTES) {
      traces.add(new Trace(old.getLong(), old.getInt(), old.getInt() != 0));
    }
    return traces;
  }

  /** Gives the file these slots, and maps it. */
  static ByteBuffer replace(Path file, byte[] slots) throws IOException {
    DurableFiles.replace(file, slots);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, slots.length);
    }
  }
}
