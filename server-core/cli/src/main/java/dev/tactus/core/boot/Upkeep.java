package dev.tactus.core.boot;

import dev.tactus.core.io.PeriodicTask;
import dev.tactus.core.lobby.OldBuilds;
import dev.tactus.core.plugin.FolderWatch;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.plugin.Reloader;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps a running node's plugins and builds up to date. */
final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("node");
  private static final Duration FIRST_SWEEP = Duration.ofSeconds(1);
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  final Reloader reloader;
  private final Plugins plugins;
  private final Machine machine;
  private @Nullable FolderWatch watch;
  private @Nullable PeriodicTask unloading;

  Upkeep(Plugins plugins, Reloader reloader, Machine machine) {
    this.plugins = plugins;
    this.reloader = reloader;
    this.machine = machine;
  }

  void watchFolders() {
    watch = new FolderWatch(plugins, reloader, machine.clock(), machine.blocking());
  }

  void unloadOldBuilds(OldBuilds builds) {
    unloading = new PeriodicTask("unload old builds", machine.clock(), machine.blocking(), builds);
    unloading.start();
  }

  void sweepBuilds(Reloader.BuildUsers records) {
    sweepAfter(FIRST_SWEEP, records);
  }

  private void sweepAfter(Duration delay, Reloader.BuildUsers records) {
    machine
        .clock()
        .after(
            delay,
            () -> {
              sweepAfter(SWEEP_INTERVAL, records);
              machine.disk().execute(() -> sweep(records));
            });
  }

  private void sweep(Reloader.BuildUsers records) {
    try {
      reloader.sweepBuilds(records);
    } catch (IOException failure) {
      LOG.warn("Old builds can't be removed: {}", failure.toString());
    }
  }

  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
    if (unloading != null) {
      unloading.stop();
    }
    reloader.close();
  }
}
