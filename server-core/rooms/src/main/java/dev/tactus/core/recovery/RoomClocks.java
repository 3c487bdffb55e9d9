package dev.tactus.core.recovery;

import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.match.Match;
import dev.tactus.core.room.LiveRoom;
import dev.tactus.core.room.RoomRegistry;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.cluster.ClusterDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes the time of each match that doesn't tick, since its record has only the time of its last
 * step. One write covers all of the node's matches, and no record grows while its room waits. Safe
 * on any thread.
 */
public final class RoomClocks {
  private static final Logger LOG = LoggerFactory.getLogger("records");
  private static final Duration PERIOD = Duration.ofMillis(500);
  private static final Duration IDLE_PERIOD = Duration.ofHours(1);
  private static final Duration LIFETIME = Duration.ofDays(2);

  /** A note has a checksum and a length, and then each match's id, tick and time. */
  private static final int HEAD_BYTES = 2 * Integer.BYTES;

  private static final int ENTRY_BYTES = 3 * Long.BYTES;

  private final Path file;
  private final @Nullable ClusterDirectory shared;
  private final Supplier<String> incarnation;
  private final RoomRegistry registry;
  private final PeriodicTask task;
  private final AtomicBoolean isIdle = new AtomicBoolean(true);

  /** The note that was read last, and whose it is. A node's matches are restored together. */
  private @Nullable String notedBy;

  private Map<Long, LiveRoom.ClockReading> noted = Map.of();

  /** Where matches go from node to node, the notes are in {@code shared}, by incarnation. */
  public RoomClocks(
      Path dataDir,
      @Nullable ClusterDirectory shared,
      Supplier<String> incarnation,
      RoomRegistry registry,
      Executor disk,
      Scheduler clock) {
    this.file = dataDir.resolve("room-clocks");
    this.shared = shared;
    this.incarnation = incarnation;
    this.registry = registry;
    this.task = new PeriodicTask("note the rooms' clocks", clock, disk, this::write);
    registry.listen(
        room -> {
          if (needsNote(room) && isIdle.getAndSet(false)) {
            task.start();
          }
        });
  }

  private static boolean needsNote(LiveRoom room) {
    return room.isRecorded() && !room.kind().ticks();
  }

  public void stop() {
    task.stop();
  }

  private Duration write() throws IOException {
    isIdle.set(true);
    List<LiveRoom> rooms = registry.all().stream().filter(RoomClocks::needsNote).toList();
    if (rooms.isEmpty()) {
      return IDLE_PERIOD;
    }
    isIdle.set(false);
    byte[] note = encode(rooms);
    if (shared == null) {
      // The last run's note is read before it is overwritten.
      notesOf("");
      Files.write(file, note, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } else {
      shared.lease(nameOf(incarnation.get()), Base64.getEncoder().encodeToString(note), LIFETIME);
    }
    return PERIOD;
  }

  /** How far the match had got at {@code owner}, its last owner. It blocks. */
  long timeOf(long gameId, Match match, String owner) {
    LiveRoom.ClockReading last = notesOf(shared == null ? "" : owner).get(gameId);
    return last != null && last.tick() == match.tick() ? last.nanos() : match.nanos();
  }

  private synchronized Map<Long, LiveRoom.ClockReading> notesOf(String owner) {
    if (!owner.equals(notedBy)) {
      try {
        noted =
            decode(
                shared != null
                    ? Base64.getDecoder().decode(shared.get(nameOf(owner)))
                    : Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
        notedBy = owner;
      } catch (IOException unreadable) {
        LOG.warn("Matches go on from the time of their last step: {}", unreadable.toString());
        return Map.of();
      }
    }
    return noted;
  }

  private static String nameOf(String incarnation) {
    return "clocks:" + incarnation;
  }

  private static byte[] encode(List<LiveRoom> rooms) {
    ByteBuffer note =
        ByteBuffer.allocate(HEAD_BYTES + rooms.size() * ENTRY_BYTES).position(HEAD_BYTES);
    for (LiveRoom room : rooms) {
      room.readClock()
          .ifPresent(
              now ->
                  note.putLong(room.opening.getGameId()).putLong(now.tick()).putLong(now.nanos()));
    }
    int length = note.position() - HEAD_BYTES;
    return note.putInt(0, checksumOf(note.array(), length)).putInt(Integer.BYTES, length).array();
  }

  /** A note that a crash has torn says nothing. */
  private static Map<Long, LiveRoom.ClockReading> decode(byte[] bytes) {
    Map<Long, LiveRoom.ClockReading> readings = new HashMap<>();
    if (bytes.length >= HEAD_BYTES) {
      ByteBuffer note = ByteBuffer.wrap(bytes);
      int checksum = note.getInt();
      int length = note.getInt();
      if (length >= 0 && length <= note.remaining() && checksum == checksumOf(bytes, length)) {
        for (int i = 0; i < length / ENTRY_BYTES; i++) {
          readings.put(note.getLong(), new LiveRoom.ClockReading(note.getLong(), note.getLong()));
        }
      }
    }
    return readings;
  }

  private static int checksumOf(byte[] note, int length) {
    CRC32C sum = new CRC32C();
    sum.update(note, HEAD_BYTES, length);
    return (int) sum.getValue();
  }
}
