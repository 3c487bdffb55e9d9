package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Event;
import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Launches the loader and the singleton script, and makes the boot wait for them. */
final class BootScripts {
  /** Runs on every node. */
  static final String LOADER = "framework/loader";

  /** Runs on one node of a cluster. */
  static final String SINGLETON = "framework/singleton";

  /** The boot waits only this long, since a start function may never return, as in skynet. */
  private static final Duration WAIT = Duration.ofSeconds(10);

  private final PluginContext plugin;
  private final LuaEnvironment environment;
  private final boolean skipsBrokenScripts;
  private volatile CompletionStage<?> loader = CompletableFuture.completedStage(0);
  private volatile boolean isReady;

  /** With {@code skipsBrokenScripts}, a script that fails is logged, and the boot goes on. */
  BootScripts(PluginContext plugin, LuaEnvironment environment, boolean skipsBrokenScripts) {
    this.plugin = plugin;
    this.environment = environment;
    this.skipsBrokenScripts = skipsBrokenScripts;
  }

  boolean has(String script) {
    return environment.scripts.files().containsKey(script + ".lua");
  }

  void launchLoader(ServiceContext parent) {
    parent.onEvent(Event.Ready.class, ready -> isReady = true);
    if (has(LOADER)) {
      loader = hold(LOADER, launch(LOADER, parent));
    }
  }

  /** Waits for the loader first, so that the singleton can use the loader's services. */
  void launchSingleton(ServiceContext parent) {
    hold(SINGLETON, loader.thenComposeAsync(started -> launch(SINGLETON, parent), parent::post));
  }

  /**
   * Makes the boot wait for a start. After the boot, as in a takeover, a failure is only logged.
   */
  private CompletionStage<?> hold(String script, CompletionStage<?> start) {
    CompletionStage<?> outcome =
        skipsBrokenScripts || isReady
            ? start.exceptionally(
                failure -> {
                  Throwable cause = requireNonNullElse(failure.getCause(), failure);
                  plugin.log().error("{}.lua is left out: {}", script, cause.getMessage());
                  return null;
                })
            : start;
    if (!isReady) {
      plugin.platform().holdBoot(outcome);
    }
    return outcome;
  }

  private CompletableFuture<@Nullable Long> launch(String script, ServiceContext parent) {
    CompletableFuture<@Nullable Long> started =
        LuaService.launch(environment, parent, 0, new LuaService.Start(script, globals()))
            .startedOrWhyNot()
            .toCompletableFuture();
    parent
        .timers()
        .after(
            WAIT,
            () -> {
              if (!started.isDone()) {
                plugin.platform().reportFailure(script + ".lua is still starting");
                started.complete(null);
                plugin
                    .log()
                    .warn(
                        "The {} is still starting; the node goes on without waiting",
                        script.substring(script.indexOf('/') + 1));
              }
            });
    return started;
  }

  private Map<String, Object> globals() {
    JsonNode conf = plugin.platform().conf();
    JsonNode server = conf.path("server");
    int hertz = conf.path("tick_hertz").asInt();
    return Map.of(
        "script_dir", environment.scripts.folder().toString(),
        "component",
            server
                .path("roles")
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.joining(",")),
        "server_id", server.path("id"),
        "server_tag", server.path("tag"),
        "config", conf,
        "tick_interval", hertz == 0 ? 0 : 1000 / hertz);
  }
}
