package dev.tactus.recorder;

import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/**
 * Finds a match's latest finished record, whatever its name. Files are scanned only when an unknown
 * match is asked for, and then only the first frame of each new file is read.
 */
final class FinishedIndex {
  /** A match that has rolled has several records, and the one that begins last is the latest. */
  private record Entry(Path file, long firstSecond, long finishMillis) {
    static final Comparator<Entry> ORDER =
        Comparator.comparingLong(Entry::firstSecond).thenComparingLong(Entry::finishMillis);
  }

  private final RecordFolder folder;
  private final Recorder.Setup setup;
  private final Map<Long, Entry> latest = new ConcurrentHashMap<>();
  private final Set<Path> scanned = ConcurrentHashMap.newKeySet();

  FinishedIndex(RecordFolder folder, Recorder.Setup setup) {
    this.folder = folder;
    this.setup = setup;
  }

  /** The first frame, unless the file is gone or doesn't begin with one. */
  static Optional<Frame> firstFrame(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (Frames frames = new RecordFile(file)) {
      return Optional.ofNullable(frames.next());
    } catch (NoSuchFileException | AccessDeniedException | DamagedRecordException unreadable) {
      return Optional.empty();
    }
  }

  /** Notes a record that has just been finished, and so is later than any that a scan finds. */
  void add(long gameId, Path file) {
    latest.put(gameId, new Entry(file, Long.MAX_VALUE, 0));
  }

  boolean knows(long gameId) {
    return latest.containsKey(gameId);
  }

  void forget(Set<Path> files) {
    scanned.removeAll(files);
    latest.values().removeIf(entry -> files.contains(entry.file()));
  }

  Optional<Path> find(long gameId) throws IOException {
    Entry entry = latest.get(gameId);
    if (entry != null) {
      // An operator may have removed the file, and another match may have taken its name.
      if (firstFrame(entry.file())
          .map(setup::gameIdOf)
          .equals(Optional.of(OptionalLong.of(gameId)))) {
        return Optional.of(entry.file());
      }
      latest.remove(gameId, entry);
      scanned.remove(entry.file());
    }
    scan();
    return Optional.ofNullable(latest.get(gameId)).map(Entry::file);
  }

  private synchronized void scan() throws IOException {
    Set<Path> files = new HashSet<>(folder.finished());
    scanned.retainAll(files);
    files.removeAll(scanned);
    for (Path file : files) {
      Frame first = firstFrame(file).orElse(null);
      if (first != null) {
        // File.lastModified doesn't throw if retention has just removed the record, as Files would.
        Entry entry =
            new Entry(file, Integer.toUnsignedLong(first.seconds()), file.toFile().lastModified());
        setup
            .gameIdOf(first)
            .ifPresent(id -> latest.merge(id, entry, BinaryOperator.maxBy(Entry.ORDER)));
        scanned.add(file);
      }
    }
  }
}
