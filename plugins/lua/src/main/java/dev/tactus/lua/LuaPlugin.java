package dev.tactus.lua;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.lua.vm.Library;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.spi.ScriptedRoomProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Provides the scripts of {@code script_dir}: boot services, keyed services and kinds of room. */
@Extension
public final class LuaPlugin implements ServiceProvider, ScriptedRoomProvider {

  private static final Duration SIZE_CHECK = Duration.ofSeconds(30);

  private static final String KEEPER = "keeper";
  private static final String SINGLETON = "singleton";
  private static final List<String> OWN_TYPES = List.of(LuaService.TYPE, KEEPER, SINGLETON);

  /** The scripts behind {@code skynet.uniqueservice} and {@code skynet.datacenter}. */
  private static final List<String> SYSTEM_SERVICES = List.of("service_mgr", "datacenterd");

  private final PluginContext plugin;
  private final Settings settings;
  private @Nullable LuaEnvironment environment;

  /**
   * Whether a broken script is left out. Never at a reload, which fails and keeps the old scripts.
   */
  private boolean skipsBrokenScripts;

  /** Reads the settings. */
  public LuaPlugin(PluginContext plugin) {
    this.plugin = plugin;
    this.settings = plugin.config(Settings.class);
  }

  private synchronized LuaEnvironment environment() {
    if (environment == null) {
      Scripts scripts = orFailBoot(this::readScripts);
      scripts.warnings().forEach(plugin.log()::warn);
      if (scripts.files().isEmpty()) {
        plugin.platform().reportFailure("there are no scripts in " + settings.scriptDir());
      }
      environment =
          new LuaEnvironment(
              new Library(),
              settings.forServices(),
              scripts,
              new NodeProcess(),
              plugin.log(),
              settings.env(),
              settings.secrets());
      List<LuaPlugin> olderOnes = plugin.platform().extensions(LuaPlugin.class);
      skipsBrokenScripts = olderOnes.isEmpty() && !settings.exitOnBootError();
      for (LuaPlugin older : olderOnes) {
        environment.registry.inheritFrom(older.environment().registry);
      }
    }
    return environment;
  }

  /** The scripts and the settings are rolled back separately, so the kept ones are not used. */
  private Scripts readScripts() throws IOException {
    Path folder = settings.scriptDir();
    JsonNode given = requireNonNull(settings.settings());
    byte[] bundle =
        plugin.platform().readDeployed(folder, () -> Scripts.read(folder, given).toBundle());
    return new Scripts(folder, Scripts.fromBundle(folder, bundle).files(), given);
  }

  /**
   * Fails the whole boot if {@code work} throws, since a node without its scripts would seem
   * healthy.
   */
  private <T> T orFailBoot(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception failure) {
      plugin.platform().holdBoot(failedFuture(failure));
      throw failure instanceof RuntimeException unchecked
          ? unchecked
          : new ScriptError(failure.toString(), "");
    }
  }

  @Override
  public List<ServiceType> services(PluginContext same) {
    plugin.platform().servePages(settings.scriptDir().resolve("web"));
    List<ServiceType> types = new ArrayList<>(List.of(environment().serviceType()));
    BootScripts boot = new BootScripts(plugin, environment(), skipsBrokenScripts);
    types.add(ServiceType.onEveryNode(KEEPER, context -> startNodeService(boot, context)));
    if (boot.has(BootScripts.SINGLETON)) {
      types.add(
          ServiceType.atBoot(
              SINGLETON,
              context -> {
                boot.launchSingleton(context);
                return new Service() {};
              }));
    }
    for (String type : environment().scripts.keyedTypes()) {
      types.add(orFailBoot(() -> keyedType(type)));
    }
    return types;
  }

  private ServiceType keyedType(String type) {
    if (OWN_TYPES.contains(type)) {
      throw new ScriptError(
          "keyed/" + type + ".lua needs another name: the plugin uses " + OWN_TYPES + " itself",
          "");
    }
    LuaEnvironment current = environment();
    return ServiceType.keyed(type, (context, key) -> LuaService.keyed(current, context, type, key));
  }

  /**
   * Launches the loader, and from then on logs the VMs that are large. It runs again if the node
   * has lost its lease and joins afresh.
   */
  private Service startNodeService(BootScripts boot, ServiceContext context) {
    if (settings.allow().nativeCode()) {
      Library.shareSymbols();
    }
    environment().resetEnv();
    if (!environment().scripts.keyedTypes().isEmpty()) {
      // If a keyed service were the first to need one of these, it would stop with that service.
      SYSTEM_SERVICES.forEach(script -> environment().systemService(script, context));
    }
    boot.launchLoader(context);
    context
        .timers()
        .every(
            SIZE_CHECK,
            () ->
                environment()
                    .largeVms
                    .forEach(
                        (vm, bytes) ->
                            plugin
                                .log()
                                .warn(
                                    "The VM of {} has {} KiB, over gc_warn_bytes",
                                    vm,
                                    bytes / 1024)));
    return new Service() {};
  }

  @Override
  public List<RoomType> rooms(PluginContext same) {
    Scripts scripts = environment().scripts;
    byte[] bundle = scripts.toBundle();
    List<RoomType> types = new ArrayList<>();
    for (String kind : scripts.kinds()) {
      if (!skipsBrokenScripts) {
        types.add(orFailBoot(() -> typeOf(kind, scripts, bundle)));
        continue;
      }
      try {
        types.add(typeOf(kind, scripts, bundle));
      } catch (ScriptError mistake) {
        plugin.log().error("The kind {} is left out: {}", kind, mistake.getMessage());
      }
    }
    return types;
  }

  @Override
  public RoomType restore(String kind, Map<String, byte[]> assets) {
    byte[] bundle = requireNonNull(assets.get(LuaKind.SCRIPTS), "the record names no scripts");
    Scripts scripts = Scripts.fromBundle(settings.scriptDir(), bundle);

    return typeOf(kind, scripts, bundle);
  }

  private RoomType typeOf(String kind, Scripts scripts, byte[] bundle) {
    return new LuaKind(environment(), settings.forRooms(), scripts, kind).toRoomType(bundle);
  }

  private final class NodeProcess implements LuaEnvironment.Runner {
    @Override
    public void log(ServiceContext from, ByteString line) {
      plugin.log().info("{}", line.toStringUtf8());
    }

    @Override
    public void exit(int status) {
      if (!settings.allow().exit()) {
        throw new IllegalStateException("ending the process needs plugins.lua.allow.exit");
      }
      plugin.platform().stop(status);
    }

    @Override
    public Optional<Duration> callDeadline() {
      return Optional.empty();
    }
  }
}
