package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.core.config.Binder;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Workers;
import dev.tactus.spi.Platform;
import dev.tactus.spi.admin.NodeControl;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.net.Tcp;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** What the plugins of one node share through their {@link Platform}. Safe on any thread. */
public final class SharedPlatform {
  private static final Duration HOLD_LIMIT = Duration.ofMinutes(1);

  private final Plugins plugins;
  private final Map<CompletableFuture<?>, String> holds = new ConcurrentHashMap<>();

  private final CompletableFuture<Integer> stopAsked = new CompletableFuture<>();

  SharedPlatform(Plugins plugins) {
    this.plugins = plugins;
  }

  Platform of(Generation plugin) {
    return new Platform() {
      @Override
      public JsonNode conf() {
        Installation installation = plugins.installation;
        ObjectNode conf = new Binder(installation.home()).describe(installation.conf());
        ObjectNode sections = conf.putObject("plugins");
        plugins.all().forEach(one -> sections.set(one.id(), one.settings().describe()));
        sections.set(plugin.id(), plugin.settings().describe());
        return conf;
      }

      @Override
      public <T> List<T> extensions(Class<T> point) {
        List<Generation> all = plugins.all();
        all.stream()
            .filter(other -> !other.id().equals(plugin.id()) && !other.extensions(point).isEmpty())
            .forEach(plugin.borrowed::add);
        return all.stream().flatMap(one -> one.extensions(point).stream()).toList();
      }

      @Override
      public void holdBoot(CompletionStage<?> step) {
        holds.put(step.toCompletableFuture(), plugin.id());
      }

      @Override
      public void reportFailure(String cause) {
        plugin.partFailure = cause;
      }

      @Override
      public void abort(ServiceContext service, String cause) {
        ServiceContexts.abort(service, cause);
      }

      @Override
      public void stop(int status) {
        stopAsked.complete(status);
      }

      @Override
      public Tcp tcp(ServiceContext owner) {
        return ServiceContexts.tcpOf(owner);
      }

      @Override
      public void servePages(Path folder) {
        plugin.pageFolders().add(folder);
      }

      @Override
      public void reloadOnChange(Path path) {
        plugin.deployed().watch(path);
      }

      @Override
      public byte[] readDeployed(Path path, FileReader reader) throws IOException {
        return plugin.deployed().read(path, reader);
      }

      @Override
      public PluginControl plugins() {
        return requireNonNull(plugins.controls.plugins(), "the node is not ready yet");
      }

      @Override
      public NodeControl node() {
        return requireNonNull(plugins.controls.node(), "this process runs no node");
      }
    };
  }

  /** Completes, with an exit status, when a plugin or a signal asks the node to stop. */
  public CompletableFuture<Integer> stopAsked() {
    return stopAsked;
  }

  /** Closes a generation, but keeps the meters that the serving generation uses too. */
  void unload(Generation generation) {
    Generation survivor = plugins.serving.get(generation.id());
    if (survivor != null && !survivor.equals(generation)) {
      generation.metrics().closeExceptShared(survivor.metrics());
    }
    generation.unload();
    plugins.controls.onUnloaded();
  }

  /** The steps for which this plugin has held the boot or the reload. */
  List<CompletableFuture<?>> holdsOf(Generation plugin) {
    return holds.entrySet().stream()
        .filter(hold -> hold.getValue().equals(plugin.id()))
        .<CompletableFuture<?>>map(Map.Entry::getKey)
        .toList();
  }

  void dropHolds() {
    holds.clear();
  }

  /** Waits for the steps that hold the boot. The exception's message is for the operator. */
  public void awaitHolds(Workers workers) throws IOException {
    for (Map.Entry<CompletableFuture<?>, String> hold : holds.entrySet()) {
      String who = "the plugin " + hold.getValue();
      if (!workers.await(hold.getKey(), HOLD_LIMIT)) {
        throw new IOException(who + " wasn't ready within a minute");
      }
      Throwable failure = hold.getKey().handle((value, thrown) -> thrown).join();
      if (failure != null) {
        throw new IOException(who + " failed: " + Failures.unwrap(failure).getMessage());
      }
    }
    holds.clear();
  }
}
