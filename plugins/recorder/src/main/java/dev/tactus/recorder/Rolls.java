package dev.tactus.recorder;

import dev.tactus.spi.record.Frame;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Ends a match's record and begins its next one, so that a crash at any point leaves one of them.
 *
 * <p>The new record is first written as {@code next_<game_id>_<length of the old one>}. Renaming
 * the old one is the point of no return: until then a roll is undone, and after it, completed.
 */
final class Rolls {
  private static final Pattern NEXT = Pattern.compile("next_([0-9]{1,20})_([0-9]{1,18})");

  private final RecordFolder folder;
  private final OpenRecords records;

  Rolls(RecordFolder folder, OpenRecords records) {
    this.folder = folder;
    this.records = records;
  }

  /** Returns the finished record. If it fails, the match goes on in the old one, unchanged. */
  synchronized Path roll(long gameId, String name, Frame last, List<Frame> first)
      throws IOException {
    records.release(gameId);
    Path running = folder.running(gameId);
    long length = Files.size(running);
    Path next = folder.root().resolve("next_" + Long.toUnsignedString(gameId) + "_" + length);
    try {
      folder.sync(running);
      write(next, first, StandardOpenOption.CREATE_NEW);
      folder.changed();
      folder.sync(next);
      folder.sync();
      write(running, List.of(last), StandardOpenOption.APPEND);
      return folder.finish(gameId, name);
    } finally {
      records.repair(gameId, () -> settle(gameId, next, length));
    }
  }

  /** The new records of the rolls under way. */
  List<Path> pending() throws IOException {
    return RecordFolder.list(folder.root(), NEXT.asMatchPredicate());
  }

  /** Finishes or undoes the rolls that a crash interrupted. No roll may be under way. */
  void repair() throws IOException {
    for (Path next : pending()) {
      String[] parts = next.getFileName().toString().split("_", -1);
      long gameId = new BigInteger(parts[1]).longValue();
      settle(gameId, next, Long.parseLong(parts[2]));
    }
  }

  private void settle(long gameId, Path next, long oldLength) throws IOException {
    Path running = folder.running(gameId);
    if (Files.notExists(running)) {
      folder.sync();
      Files.move(next, running);
    } else {
      records.cut(gameId, oldLength);
      folder.sync(running);
      Files.deleteIfExists(next);
    }
    folder.changed();
  }

  private static void write(Path file, List<Frame> frames, OpenOption how) throws IOException {
    try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(file, how))) {
      for (Frame frame : frames) {
        frame.bytes().writeTo(output);
      }
    }
  }
}
