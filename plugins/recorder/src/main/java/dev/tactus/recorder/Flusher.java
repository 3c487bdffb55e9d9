package dev.tactus.recorder;

import dev.tactus.spi.record.Recorder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Syncs the records that were written to, about once a second. Nothing waits for it. */
final class Flusher {
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final RecordFolder folder;
  private final Recorder.Setup setup;
  private final ThrottledLog trouble;
  private final Set<Long> dirty = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean isScheduled = new AtomicBoolean();

  Flusher(RecordFolder folder, Recorder.Setup setup, ThrottledLog trouble) {
    this.folder = folder;
    this.setup = setup;
    this.trouble = trouble;
  }

  void written(long gameId) {
    if (folder.syncs() && dirty.add(gameId)) {
      schedule();
    }
  }

  private void schedule() {
    if (isScheduled.compareAndSet(false, true)) {
      setup.after(DELAY, this::flushAndGoOn);
    }
  }

  private void flushAndGoOn() {
    flush();
    isScheduled.set(false);
    if (!dirty.isEmpty()) {
      schedule();
    }
  }

  void flush() {
    for (long gameId : List.copyOf(dirty)) {
      dirty.remove(gameId);
      Path file = folder.running(gameId);
      attempt(file, () -> folder.sync(file));
    }
    attempt(folder.root(), folder::sync);
  }

  private void attempt(Path path, DiskWork sync) {
    try {
      sync.run();
    } catch (NoSuchFileException moved) {
      // It was finished meanwhile, which synced it.
    } catch (IOException failure) {
      trouble.report("Can't sync " + path + ", so a power cut could lose writes: " + failure);
    }
  }
}
