package dev.tactus.recorder;

import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;

/** Removes finished records, the oldest first, until the rest are within the conf's limits. */
final class Retention {
  /** The first check is delayed, so that it doesn't compete with recovery for the disk. */
  private static final Duration FIRST_CHECK = Duration.ofSeconds(30);

  private record Kept(Path file, Instant finished, long bytes) {}

  private final Settings.Keep keep;
  private final List<RecordFolder> folders;
  private final FinishedIndex index;
  private final Recorder.Setup setup;
  private final Logger log;
  private final ThrottledLog trouble;
  private volatile boolean isStopped;

  Retention(
      Settings.Keep keep,
      List<RecordFolder> folders,
      FinishedIndex index,
      Recorder.Setup setup,
      Logger log) {
    this.keep = keep;
    this.folders = folders;
    this.index = index;
    this.setup = setup;
    this.log = log;
    this.trouble = new ThrottledLog(log, org.slf4j.event.Level.WARN, setup.clock());
  }

  void start() {
    if (!keep.age().isZero() || keep.maxBytes() > 0) {
      setup.after(Collections.min(List.of(FIRST_CHECK, keep.checkEvery())), this::check);
    }
  }

  void stop() {
    isStopped = true;
  }

  private void check() {
    if (isStopped) {
      return;
    }
    try {
      removeExcess(oldestFirst());
    } catch (IOException failure) {
      trouble.report("Can't look for old records to remove: " + failure);
    } finally {
      setup.after(keep.checkEvery(), this::check);
    }
  }

  private List<Kept> oldestFirst() throws IOException {
    List<Kept> records = new ArrayList<>();
    for (RecordFolder folder : folders) {
      for (Path file : folder.finished()) {
        try {
          BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
          if (found.isRegularFile()) {
            records.add(new Kept(file, found.lastModifiedTime().toInstant(), found.size()));
          }
        } catch (NoSuchFileException gone) {
          // An operator's own job has moved it.
        }
      }
    }
    records.sort(Comparator.comparing(Kept::finished));
    return records;
  }

  private void removeExcess(List<Kept> records) {
    Instant oldest = keep.age().isZero() ? Instant.MIN : setup.clock().instant().minus(keep.age());
    long limit = keep.maxBytes() == 0 ? Long.MAX_VALUE : keep.maxBytes();
    long total = records.stream().mapToLong(Kept::bytes).sum();
    Set<Path> removed = new HashSet<>();
    for (Kept record : records) {
      if (isStopped || (total <= limit && !record.finished().isBefore(oldest))) {
        break;
      }
      // It is subtracted even if the delete fails, so that no newer record is removed in its place.
      total -= record.bytes();
      try {
        Files.deleteIfExists(record.file());
        removed.add(record.file());
      } catch (IOException failure) {
        trouble.report("Can't remove the old record " + record.file() + ": " + failure);
      }
    }
    if (!removed.isEmpty()) {
      index.forget(removed);
      log.info("Removed {} finished records, as plugins.recorder.keep says", removed.size());
    }
  }
}
