package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceType;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Library;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.Profile;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.Command;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.slf4j.Logger;

/** {@code tactus skynet CONFIG}: runs a skynet config's services, and nothing else. */
@Extension
public final class SkynetCommand implements Command {
  private static final int BAD_USAGE = 2;
  private static final int MOST_THREADS = 1024;
  private static final long LOGGER = 1;
  private static final long STOP_CHECK_MILLIS = 100;
  private static final Duration FOR_EVER = Duration.ofDays(100 * 365);

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "thread", "8",
          "harbor", "0",
          "bootstrap", "snlua bootstrap",
          "luaservice", "./service/?.lua",
          "lua_path", "./lualib/?.lua;./lualib/?/init.lua",
          "lua_cpath", "./luaclib/?.so");

  private final PluginContext plugin;
  private final Library library = new Library();

  /** Makes the command. It does no work until it is run. */
  public SkynetCommand(PluginContext plugin) {
    this.plugin = plugin;
  }

  @Override
  public String name() {
    return "skynet";
  }

  @Override
  public String description() {
    return "Runs a skynet config file.";
  }

  @Override
  public boolean standsAlone() {
    return true;
  }

  @Override
  public int run(List<String> arguments, Shell shell) throws IOException {
    boolean asksForHelp = arguments.equals(List.of("--help")) || arguments.equals(List.of("-h"));
    if (arguments.size() != 1 || asksForHelp) {
      (asksForHelp ? shell.out() : shell.err())
          .println("Usage: tactus skynet CONFIG\n" + description());
      return asksForHelp ? 0 : BAD_USAGE;
    }
    Map<String, String> env = new HashMap<>(DEFAULTS);
    try {
      env.putAll(evaluate(library, plugin.log(), arguments.get(0)));
      int threads = threadsOf(env.getOrDefault("thread", ""));
      if (!env.getOrDefault("bootstrap", "").matches("\\s*snlua\\s+\\S.*")) {
        throw new ScriptError("bootstrap must be 'snlua NAME': Tactus runs no C services", "");
      }
      Library.shareSymbols();
      return new Run(env, shell).on(threads);
    } catch (ScriptError mistake) {
      shell.err().println("tactus: " + mistake.getMessage());
      return BAD_USAGE;
    }
  }

  private static int threadsOf(String text) {
    if (!text.matches("[1-9]\\d{0,3}(\\.0)?") || Double.parseDouble(text) > MOST_THREADS) {
      throw new ScriptError("thread must be from 1 to " + MOST_THREADS + ", not " + text, "");
    }
    return (int) Double.parseDouble(text);
  }

  static Map<String, String> evaluate(Library library, Logger log, String file) {
    Map<String, String> values = new HashMap<>();
    Vm.Owner reader = new FileEvaluator(log, (module, functions) -> {});
    try (Vm vm = new Vm(library, profileOf(DEFAULTS), reader)) {
      Callback.entryOf(vm)
          .runAtOnce("config", "evaluate", file)
          .get(1, JsonNode.class)
          .forEachEntry((key, value) -> values.put(key, value.asText()));
    } catch (IllegalArgumentException notText) {
      throw new ScriptError(file + " has a value that isn't UTF-8; save it as UTF-8", "");
    }
    return values;
  }

  private static Profile profileOf(Map<String, String> env) {
    Map<String, @Nullable Object> profile =
        new HashMap<>(Map.of("allow", Settings.Allow.ALL, "is_skynet", true));
    profile.put("path", env.get("lua_path"));
    profile.put("cpath", env.get("lua_cpath"));
    profile.put("service_path", env.get("luaservice"));
    profile.put("preload", env.get("preload"));
    return new Profile(Packed.of(profile), FOR_EVER, false);
  }

  private final class Run implements LuaEnvironment.Runner {
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    private final AtomicBoolean isExiting = new AtomicBoolean();
    private final Shell shell;
    private final LuaEnvironment environment;

    Run(Map<String, String> env, Shell shell) {
      this.shell = shell;
      this.environment =
          new LuaEnvironment(
              library, profileOf(env), Scripts.NONE, this, plugin.log(), env, Map.of());
    }

    int on(int threads) throws IOException {
      String bootstrap =
          environment.env.getOrDefault("bootstrap", "").strip().replaceFirst("snlua\\s+", "");
      return shell.runServices(
          threads,
          same ->
              List.of(
                  first("logger", "logger"),
                  first("bootstrap", bootstrap),
                  environment.serviceType()),
          exit);
    }

    private ServiceType first(String name, String commandLine) {
      return ServiceType.atBoot(
          name,
          context -> {
            if (context.handle() != LOGGER && !"0".equals(environment.env.get("harbor"))) {
              log(context, ByteString.copyFromUtf8("harbor is ignored: this node runs alone"));
            }
            LuaService service = new LuaService(environment, Scripts.NONE, context);
            context.post(
                () ->
                    service
                        .start(new LuaService.Start(commandLine, Map.of()))
                        .whenComplete((handle, failure) -> onStarted(name, failure)));
            return service;
          });
    }

    private void onStarted(String name, @Nullable Throwable failure) {
      if (failure != null) {
        shell
            .err()
            .println(
                "tactus: the "
                    + name
                    + " failed: "
                    + requireNonNullElse(failure.getCause(), failure).getMessage());
        exit(1);
      }
    }

    @Override
    public void log(ServiceContext from, ByteString line) {
      from.service(LOGGER)
          .send(Packet.METHOD, new Packet(Packet.TEXT, 0, from.handle(), false, line));
    }

    /** Stops all services at once, except that the logger first empties its mailbox. */
    @Override
    public void exit(int status) {
      if (isExiting.compareAndSet(false, true)) {
        environment.registry.stopAllBut(LOGGER);
        exitOnceStopped(status, Integer.MAX_VALUE);
      }
    }

    /** Freeing thousands of VMs may outlast the node's own limit, which is for a stuck service. */
    private void exitOnceStopped(int status, int countBefore) {
      int count = environment.registry.count();
      if (count <= 1 || count >= countBefore) {
        exit.complete(status);
      } else {
        delayedExecutor(STOP_CHECK_MILLIS, MILLISECONDS)
            .execute(() -> exitOnceStopped(status, count));
      }
    }

    @Override
    public Optional<Duration> callDeadline() {
      return Optional.of(FOR_EVER);
    }
  }
}
