package dev.tactus.store.sqlite;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * Looks for damage in a log that a killed process has left. SQLite treats any bad frame as a torn
 * tail, and silently drops the commits after it. The format is at sqlite.org/fileformat.html.
 */
final class WriteAheadLog {
  private static final int HEAD_BYTES = 32;
  private static final int FRAME_HEAD_BYTES = 24;
  private static final int LITTLE_ENDIAN_MAGIC = 0x377f0682;

  private WriteAheadLog() {}

  /** The offset of damage that would lose commits. */
  static OptionalLong damageIn(Path log) throws IOException {
    try {
      OptionalLong found = scan(log);
      // It is scanned twice, because an export may read the log while a node writes it. Real damage
      // doesn't move.
      return found.isPresent() && found.equals(scan(log)) ? found : OptionalLong.empty();
    } catch (NoSuchFileException gone) {
      return OptionalLong.empty();
    }
  }

  private static OptionalLong scan(Path log) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      ByteBuffer head = ByteBuffer.wrap(in.readNBytes(HEAD_BYTES));
      if (in.available() == 0) {
        return OptionalLong.empty();
      }
      ByteOrder order =
          head.getInt(0) == LITTLE_ENDIAN_MAGIC ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
      long sum = head.getLong(24);
      if (head.getInt(8) != StoreFile.PAGE_BYTES || checksum(0, head.slice(0, 24), order) != sum) {
        return OptionalLong.of(0);
      }
      ByteBuffer frame = ByteBuffer.allocate(FRAME_HEAD_BYTES + StoreFile.PAGE_BYTES);
      OptionalLong firstBad = OptionalLong.empty();
      int commitsRunning = 0;
      for (long at = HEAD_BYTES;
          in.readNBytes(frame.array(), 0, frame.capacity()) == frame.capacity();
          at += frame.capacity()) {
        long expected = checksum(sum, frame.slice(0, 8), order);
        expected = checksum(expected, frame.slice(FRAME_HEAD_BYTES, StoreFile.PAGE_BYTES), order);
        sum = frame.getLong(16);
        boolean hasTheLogsSalt = frame.getLong(8) == head.getLong(16);
        boolean isCommit = frame.getInt(4) != 0;
        if (!hasTheLogsSalt || sum != expected) {
          firstBad = OptionalLong.of(firstBad.orElse(at));
          commitsRunning = 0;
        } else if (firstBad.isPresent() && isCommit && ++commitsRunning == 2) {
          return firstBad; // A power cut can tear one commit, but none is then built on it.
        }
      }
      return OptionalLong.empty();
    }
  }

  /** The format's two running sums, as the halves of a long. */
  private static long checksum(long before, ByteBuffer bytes, ByteOrder order) {
    int first = (int) (before >> 32);
    int second = (int) before;
    for (bytes.order(order); bytes.hasRemaining(); ) {
      first += bytes.getInt() + second;
      second += bytes.getInt() + first;
    }
    return ((long) first << 32) | Integer.toUnsignedLong(second);
  }
}
