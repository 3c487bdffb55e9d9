package dev.tactus.core.cli;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.boot.Node;
import dev.tactus.core.build.DeclaredKinds;
import dev.tactus.core.build.KindCatalog;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.io.DurableFiles;
import dev.tactus.core.log.LogFile;
import dev.tactus.core.log.NodeLog;
import dev.tactus.core.plugin.Installation;
import dev.tactus.core.plugin.Plugins;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What every command has: the Tactus home, the two streams, and the log once it is set up. */
final class Terminal {
  private final Path home;
  private final PrintStream out;
  private final PrintStream err;
  private volatile @Nullable NodeLog log;

  Terminal(Path home, PrintStream out, PrintStream err) {
    this.home = home;
    this.out = out;
    this.err = err;
  }

  Path home() {
    return home;
  }

  PrintStream out() {
    return out;
  }

  PrintStream err() {
    return err;
  }

  Conf readConf(ConfOptions options) {
    return new ConfReader(home, System.getenv()).read(options.file, options.overrides);
  }

  /** Starts a node on the conf that these options name. */
  void start(Node node, ConfOptions options) throws IOException {
    node.start(new ConfReader(home, Map.of()).fileOrDefault(options.file), () -> readConf(options));
  }

  /** Reads the conf, and starts the log as it says. */
  Conf configure(ConfOptions options) {
    Conf conf = readConf(options);
    log = NodeLog.install(conf.log(), err);

    return conf;
  }

  /**
   * As {@link #configure}, but also opens {@code log.file}. Only the node writes that, since two
   * writers would both rotate it.
   */
  Conf configureNode(ConfOptions options) throws IOException {
    Conf conf = configure(options);
    Path file = conf.log().file();
    if (file != null) {
      log = NodeLog.install(conf.log(), new LogFile(file, conf.log()));
    }
    return conf;
  }

  /** The default conf with these settings, and a log of warnings only. No file is read. */
  Conf configureAlone(String... overrides) {
    Conf conf = new ConfReader(home, Map.of()).parse("log: {level: warn}", "", List.of(overrides));
    log = NodeLog.install(conf.log(), err);
    return conf;
  }

  /** Loads the plugins without starting them or touching {@code data_dir}. */
  Plugins inspectPlugins(Conf conf) {
    return inspectKinds(conf).plugins();
  }

  /**
   * Loads the plugins that a node would, and throws if it would refuse to start without one.
   *
   * @param mayWrite whether the command has locked {@code data_dir} to write
   */
  Plugins loadAsNode(Conf conf, boolean mayWrite) throws IOException {
    Plugins plugins = scan(conf, mayWrite).plugins();
    plugins.recall();
    plugins.load();
    plugins.essentials().requireLoaded();
    return plugins;
  }

  /** Loaded plugins, and the kinds that records name. */
  record Loaded(Plugins plugins, KindCatalog kinds) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      try (plugins) {
        kinds.close();
      }
    }
  }

  /** As {@link #inspectPlugins}, for a command that replays records. */
  Loaded inspectKinds(Conf conf) {
    Loaded found = scan(conf, false);
    found.plugins().load();
    return found;
  }

  private Loaded scan(Conf conf, boolean mayWrite) {
    Installation installation = new Installation(home, conf, new SimpleMeterRegistry(), mayWrite);
    DeclaredKinds kinds = new DeclaredKinds(installation);
    Plugins plugins = new Plugins(installation, kinds, Plugins.Controls.NONE);
    plugins.scan();
    return new Loaded(plugins, new KindCatalog(plugins, kinds));
  }

  /** A command line for the user to paste. Every common shell takes double quotes. */
  String command(String... arguments) {
    return Stream.concat(Stream.of(home.resolve("tactus").toString()), Stream.of(arguments))
        .map(word -> word.matches("[\\w./\\\\:=-]+") ? word : '"' + word + '"')
        .collect(Collectors.joining(" "));
  }

  void flushLog() {
    NodeLog started = log;
    if (started != null) {
      started.flush();
    }
  }

  /** Prints a failure as one line, and returns the exit status. */
  int report(Throwable failure) {
    if (failure instanceof UncheckedIOException wrapped) {
      return report(requireNonNull(wrapped.getCause()));
    }
    flushLog();
    boolean isMistake = failure instanceof ConfException;
    boolean isForPeople =
        isMistake
            || failure.getClass() == IOException.class
            || failure instanceof DurableFiles.Unwritable;
    err.println("tactus: " + (isForPeople ? failure.getMessage() : failure));
    return isMistake ? Main.BAD_USAGE : Main.FAULT;
  }
}
