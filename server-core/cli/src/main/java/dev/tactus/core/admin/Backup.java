package dev.tactus.core.admin;

import dev.tactus.api.TactusException;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.spi.admin.Copyable;
import dev.tactus.spi.record.Journal;
import dev.tactus.spi.store.StoreBackend;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/**
 * Copies a running node's data as a crash at one instant would leave it, so that restoring is an
 * ordinary recovery. The other copy points are taken while the store's writes are paused, so all
 * agree on which writes have happened.
 */
public final class Backup {
  /** A build is kept while any record needs it, so these can be copied after the records. */
  private static final List<String> NODE_FILES =
      List.of("builds", "rollbacks", "switches", "essential", "game-ids");

  private final Plugins plugins;
  private final List<Path> confFiles;
  private final Optional<StoreBackend> store;
  private final Optional<Journal> journal;
  private final AtomicBoolean running = new AtomicBoolean();

  public Backup(
      Plugins plugins,
      List<Path> confFiles,
      Optional<StoreBackend> store,
      Optional<Journal> journal) {
    this.plugins = plugins;
    this.confFiles = confFiles;
    this.store = store;
    this.journal = journal;
  }

  void writeTo(OutputStream out) throws IOException {
    Path dataDir = plugins.installation().conf().dataDir();
    Path pluginData = dataDir.resolve("plugins");
    Set<Copyable> parts = new LinkedHashSet<>();
    store.ifPresent(open -> parts.add(copyable("store", open)));
    journal.ifPresent(open -> parts.add(copyable("journal", open)));
    Set<Path> copiedByOwner = new HashSet<>();
    for (Generation plugin : plugins.all()) {
      for (Copyable part : plugin.extensions(Copyable.class)) {
        // A store or a journal that the node hasn't chosen has nothing open to copy.
        if (parts.contains(part) || !(part instanceof StoreBackend || part instanceof Journal)) {
          parts.add(part);
          copiedByOwner.add(pluginData.resolve(plugin.id()));
        }
      }
    }
    if (!running.compareAndSet(false, true)) {
      throw new TactusException(409, "backup_running", "Another backup is being written.");
    }
    try (Copies copies = new Copies();
        ZipSink zip = new ZipSink(dataDir, out)) {
      copies.cut(List.copyOf(parts));
      copies.writeTo(zip);
      zip.addTree(pluginData, copiedByOwner::contains, UnaryOperator.identity());
      for (String name : NODE_FILES) {
        zip.addTree(
            dataDir.resolve(name),
            file -> file.toString().endsWith(".part"),
            UnaryOperator.identity());
      }
      SetupFiles setup = new SetupFiles(plugins.installation().home(), dataDir);
      setup.copy(confFiles, zip);
      setup.copy(plugins.setupFiles(), zip);
      zip.finish();
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    } finally {
      running.set(false);
    }
  }

  private static Copyable copyable(String what, Object part) {
    if (part instanceof Copyable able) {
      return able;
    }
    throw new TactusException(
        409,
        "not_in_files",
        "This node's "
            + what
            + " is not in its data_dir, so the node can't back it up. If it is in Redis, use Redis's own snapshots.");
  }

  /** The copies of several parts, all fixed at one moment. */
  private static final class Copies implements Copyable.Copy {
    private final List<Copyable.Copy> taken = new ArrayList<>();

    /** Each part is cut while those before it are paused. */
    void cut(List<Copyable> parts) {
      if (parts.isEmpty()) {
        return;
      }
      AtomicBoolean hasRun = new AtomicBoolean();
      Runnable rest =
          () -> {
            cut(parts.subList(1, parts.size()));
            hasRun.set(true);
          };
      try {
        Copyable.Copy copy = parts.get(0).cut(rest);
        taken.add(0, copy);
        if (!hasRun.get()) {
          throw new IOException(
              parts.get(0).getClass().getName() + " didn't run what it was given");
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void writeTo(Copyable.Sink archive) throws IOException {
      for (Copyable.Copy copy : taken) {
        copy.writeTo(archive);
      }
    }

    @Override
    public void close() throws IOException {
      if (!taken.isEmpty()) {
        try (Copyable.Copy unused = taken.remove(0)) {
          close();
        }
      }
    }
  }
}
