package dev.tactus.core.cli;

import dev.tactus.core.boot.DataDirLock;
import dev.tactus.core.config.Conf;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.store.StoreArchive;
import dev.tactus.core.store.Stores;
import dev.tactus.spi.store.StoreBackend;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "store",
    description = "Exports, imports or accepts the store that the conf selects.")
final class StoreCommand {
  private interface Transfer {
    long run(StoreBackend store) throws IOException;
  }

  private final Terminal terminal;

  StoreCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(name = "export", description = "Writes all of the store to a new file.")
  int export(@Parameters(paramLabel = "FILE") Path file, @Mixin ConfOptions options)
      throws IOException {
    long rows =
        withStore(
            terminal.loadAsNode(terminal.configure(options), false),
            new StoreArchive(file)::export);
    terminal.out().println("Exported " + rows + " rows to " + file + ".");
    return 0;
  }

  @Command(
      name = "import",
      description = "Reads an export into an empty store. Stop the nodes first.")
  int load(
      @Parameters(paramLabel = "FILE") Path file,
      @Option(names = "--overwrite", description = "Writes over a store that has data.")
          boolean overwrite,
      @Mixin ConfOptions options)
      throws IOException {
    StoreArchive archive = new StoreArchive(RecordPaths.file(file));
    Conf conf = terminal.configure(options);
    try (Closeable unused = DataDirLock.acquire(conf.dataDir())) {
      long rows =
          withStore(terminal.loadAsNode(conf, true), store -> archive.importInto(store, overwrite));
      terminal.out().println("Imported " + rows + " rows from " + file + ".");
    }
    return 0;
  }

  @Command(
      name = "accept",
      description = "Has the nodes go on from a store that was restored or emptied.")
  int accept(@Mixin ConfOptions options) throws IOException {
    try (Plugins plugins = terminal.inspectPlugins(terminal.configure(options))) {
      storeOf(plugins).acceptLoss();
    } finally {
      terminal.flushLog();
    }
    terminal.out().println("The nodes go on from what the store holds now.");
    return 0;
  }

  private static StoreBackend storeOf(Plugins plugins) throws IOException {
    if (!plugins.faults().isEmpty()) {
      throw new IOException("a jar can't load, and it may be the store's");
    }
    return Stores.choose(plugins.extensions(StoreBackend.class))
        .orElseThrow(() -> new IOException("no plugin brings a store"));
  }

  private long withStore(Plugins plugins, Transfer transfer) throws IOException {
    ExecutorService blocking = Executors.newSingleThreadExecutor();
    try (plugins) {
      StoreBackend store = storeOf(plugins);
      store.open(blocking, InstantSource.system());
      try {
        return transfer.run(store);
      } finally {
        store.close();
      }
    } finally {
      blocking.shutdown();
      terminal.flushLog();
    }
  }
}
