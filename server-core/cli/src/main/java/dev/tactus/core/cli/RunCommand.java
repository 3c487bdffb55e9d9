package dev.tactus.core.cli;

import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.DeepStack;
import dev.tactus.core.service.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Starts a node. SIGTERM or Ctrl-C stops it gracefully.")
final class RunCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger("node");

  /** Extra time for the steps of a stop that follow the services' deadline. */
  static final Duration GRACE = Duration.ofSeconds(3);

  @Mixin private ConfOptions options = new ConfOptions();

  /** The launcher uses this to learn which classes a start loads. */
  @Option(names = "--stop-when-ready", hidden = true)
  private boolean stopsWhenReady;

  private final Terminal terminal;

  RunCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Starts a node, and gives what to print of it. */
  interface Boot {
    String start(Node node) throws IOException;
  }

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    Conf conf = terminal.configureNode(options);
    return serve(
        conf,
        NetworkConditions.PERFECT,
        node -> {
          terminal.start(node, options);

          return Banner.of(conf, node);
        });
  }

  /** Runs a node until a signal stops it. */
  int serve(Conf conf, NetworkConditions network, Boot boot)
      throws IOException, ReflectiveOperationException {
    CompletableFuture<Integer> stopAsked = Signals.termination().thenApply(signal -> 0);
    stopAsked.thenRun(() -> haltAfter(conf.stopTimeout().plus(GRACE)));
    new HeapWatch(terminal::flushLog).start();
    try (Node node = new Node(terminal.home(), conf, Machine.real(conf), network)) {
      node.plugins().shared().stopAsked().thenAccept(stopAsked::complete);
      stopAsked.thenAccept(node.plugins().shared().stopAsked()::complete);
      String banner = startOnOwnThread(boot, node);
      terminal.flushLog();
      terminal.out().print(banner);
      terminal.out().println("Tactus ready");
      if (stopsWhenReady) {
        stopAsked.complete(0);
      }
      stopAsked.join();
      LOG.info("Stopping");
    } catch (CancellationException beforeReady) {
      LOG.info("Stopping before the node was ready");
    }
    LOG.info("Stopped");
    return stopAsked.join();
  }

  /** Plugins are loaded on it, and a thread that lived on would keep their thread-local values. */
  private static String startOnOwnThread(Boot boot, Node node) throws IOException {
    CompletableFuture<String> banner =
        BlockingPool.submit(
                task -> DeepStack.thread(task, "boot").start(),
                RunCommand.class.getClassLoader(),
                () -> boot.start(node))
            .toCompletableFuture();
    try {
      return banner.join();
    } catch (CompletionException failure) {
      Throwable cause = Failures.unwrap(failure);
      if (cause instanceof IOException unusable) {
        throw unusable;
      }
      throw cause instanceof RuntimeException unchecked ? unchecked : failure;
    }
  }

  /** Halts the process after the limit, because a plugin's stop method may never return. */
  private void haltAfter(Duration limit) {
    CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              LOG.error("The stop outlasted stop_timeout, so the process ends now");
              terminal.flushLog();
              Runtime.getRuntime().halt(Main.FAULT);
            });
  }
}
