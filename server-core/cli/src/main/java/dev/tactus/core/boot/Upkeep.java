package dev.tactus.core.boot;

import dev.tactus.core.config.Conf;
import dev.tactus.core.plugin.FolderWatch;
import dev.tactus.core.plugin.Reloader;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps a running node's plugins and builds up to date. */
final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("node");
  private static final Duration FIRST_SWEEP = Duration.ofSeconds(1);
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  final Reloader reloader;
  private final Node node;
  private final Machine machine;
  private @Nullable FolderWatch watch;

  Upkeep(Node node, Machine machine, Supplier<Conf> readConf) {
    this.node = node;
    this.machine = machine;
    this.reloader =
        new Reloader(
            node.plugins(),
            new Reloader.Surroundings(
                node.host(),
                node.archive(),
                plugin ->
                    node.cluster().map(cluster -> cluster.runsSingletons(plugin)).orElse(true),
                plugin -> node.cluster().ifPresent(cluster -> cluster.share(plugin)),
                readConf));
  }

  void watchFolders() {
    watch = new FolderWatch(node.plugins(), reloader, machine.clock(), machine.blocking());
  }

  void sweepBuilds(Journal records) {
    sweepAfter(FIRST_SWEEP, records);
  }

  private void sweepAfter(Duration delay, Journal records) {
    machine
        .clock()
        .after(
            delay,
            () -> {
              sweepAfter(SWEEP_INTERVAL, records);
              machine.disk().execute(() -> sweep(records));
            });
  }

  private void sweep(Journal records) {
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
    reloader.close();
  }
}
