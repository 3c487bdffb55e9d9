package dev.tactus.core.cli;

import dev.tactus.api.service.ServiceProvider;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.plugin.Generation;
import dev.tactus.spi.Command;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** What one plugin's command runs in. */
record PluginShell(Terminal terminal, Generation plugin) implements Command.Shell {
  @Override
  public PrintStream out() {
    return terminal.out();
  }

  @Override
  public PrintStream err() {
    return terminal.err();
  }

  @Override
  public int runServices(int workerThreads, ServiceProvider services, CompletionStage<Integer> exit)
      throws IOException {
    Conf conf =
        terminal.configureAlone(
            "worker_threads=" + workerThreads,
            "limits.mailbox=" + Integer.MAX_VALUE,
            "stop_timeout=2s");
    CompletableFuture<Integer> status;
    try {
      status = Signals.termination().thenApply(signal -> 0).applyToEither(exit, first -> first);
    } catch (ReflectiveOperationException unsupported) {
      throw new IOException(unsupported);
    }
    try (Node node = new Node(terminal.home(), conf, Machine.real(conf))) {
      node.startAlone(plugin.with(services));
      return status.join();
    }
  }
}
