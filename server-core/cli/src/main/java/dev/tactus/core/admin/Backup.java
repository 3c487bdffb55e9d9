package dev.tactus.core.admin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.TactusException;
import dev.tactus.spi.admin.Copyable;
import dev.tactus.spi.admin.Copyable.Copy;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies a running node's data as a crash at one instant would leave it, so that restoring is an
 * ordinary recovery. The journal's copy point is taken while the store's writes are paused, so the
 * two agree on which writes have happened.
 */
public final class Backup {
  private static final Copyable NOTHING =
      meanwhile -> {
        meanwhile.run();
        return new Copy() {
          @Override
          public void writeTo(Copyable.Sink archive) {}

          @Override
          public void close() {}
        };
      };

  private final Path dataDir;
  private final Supplier<Optional<?>> store;
  private final Supplier<Optional<?>> journal;
  private final AtomicBoolean running = new AtomicBoolean();

  public Backup(Path dataDir, Supplier<Optional<?>> store, Supplier<Optional<?>> journal) {
    this.dataDir = dataDir;
    this.store = store;
    this.journal = journal;
  }

  void writeTo(OutputStream out) throws IOException {
    Copyable values = copyable("store", store.get());
    Copyable matches = copyable("journal", journal.get());
    if (!running.compareAndSet(false, true)) {
      throw new TactusException(409, "backup_running", "Another backup is being written.");
    }
    try (LateCut records = new LateCut(matches);
        Copy stored = values.cut(records);
        ZipSink zip = new ZipSink(dataDir, out)) {
      stored.writeTo(zip);
      requireNonNull(records.copy, "the store didn't run what it was given").writeTo(zip);
      // A build is kept while any record needs it, so these can be copied later.
      for (String folder : List.of("builds", "rollbacks")) {
        for (Path file : wholeFilesIn(dataDir.resolve(folder))) {
          zip.addIfThere(file);
        }
      }
      zip.addIfThere(dataDir.resolve("game-ids"));
      zip.finish();
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    } finally {
      running.set(false);
    }
  }

  private static Copyable copyable(String what, Optional<?> part) {
    if (part.map(Object.class::cast).orElse(NOTHING) instanceof Copyable able) {
      return able;
    }
    throw new TactusException(
        409,
        "not_in_files",
        "This node's "
            + what
            + " is not in its data_dir, so the node can't back it up. If it is in Redis, use Redis's own snapshots.");
  }

  private static List<Path> wholeFilesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.toString().endsWith(".part")).sorted().toList();
    } catch (NoSuchFileException none) {
      return List.of();
    }
  }

  /** Takes the journal's copy point when the store runs it, while the store's writes are paused. */
  private static final class LateCut implements Runnable, Closeable {
    private final Copyable part;
    private @Nullable Copy copy;

    LateCut(Copyable part) {
      this.part = part;
    }

    @Override
    public void run() {
      try {
        copy = part.cut(() -> {});
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void close() throws IOException {
      if (copy != null) {
        copy.close();
      }
    }
  }
}
