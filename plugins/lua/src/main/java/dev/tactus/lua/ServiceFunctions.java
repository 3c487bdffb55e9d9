package dev.tactus.lua;

import com.google.protobuf.ByteString;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Vm;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The module {@code service}: what skynet's API needs beyond messages and timers. */
record ServiceFunctions(
    LuaEnvironment environment, ServiceContext context, LuaService service, Supplier<Vm> vm) {
  /** The services that skynet always starts: the logger and the bootstrap. */
  private static final int FIRST_SERVICES = 2;

  void define(Functions.Module module) {
    module.gives("self", given -> context.handle());
    module.gives("find", given -> find(given.text(1)));
    module.gives("name", given -> name(given.text(1), given.integer(2)));
    module.gives("is_alive", given -> isAlive(given.integer(1)));
    module.gives("launch", given -> launch(given.text(1)).handle());
    module.awaits("start", given -> launch(given.text(1)).started());
    module.gives("system", given -> environment.systemService(given.text(1), context));
    Messaging messaging = new Messaging(environment, context);
    module.gives("send_keyed", given -> messaging.sendData(keyed(given), bytes(given, 3)));
    module.awaits(
        "call_keyed",
        given ->
            messaging
                .callWithData(keyed(given), bytes(given, 3))
                .thenApply(Functions.Results::new));
    module.does("exit", given -> service.exit());
    module.does("kill", given -> kill(given.integer(1)));
    module.does("abort", given -> environment.process.exit(0));
    module.does("give_up", given -> giveUp());
    module.does("log", given -> environment.process.log(context, bytes(given, 1)));
    module.does("vouch_for", given -> environment.dumps.add(bytes(given, 1)));
    module.gives("is_vouched_for", given -> environment.dumps.contains(bytes(given, 1)));
    module.gives("getenv", given -> environment.env.get(given.text(1)));
    module.gives(
        "setenv", given -> environment.env.putIfAbsent(given.text(1), given.text(2)) == null);
    module.gives("uptime", given -> context.uptime().toNanos());
    module.gives("started_millis", given -> environment.startedAt(context).toEpochMilli());
    module.gives("backlog", given -> Math.max(0L, context.backlog() - 1L));
    module.gives("events", given -> vm.get().events());
    module.gives("busy_seconds", given -> (double) vm.get().busy().toNanos() / 1e9);
    module.gives("event_seconds", given -> (double) vm.get().busyWithThis().toNanos() / 1e9);
  }

  private static ByteString bytes(Arguments given, int position) {
    return ByteString.copyFrom(given.get(position, byte[].class));
  }

  private ServiceRef keyed(Arguments given) {
    return context.keyed(given.text(1), given.text(2));
  }

  private boolean isAlive(long handle) {
    return !environment.registry.isEnding(handle) && context.service(handle).isAlive();
  }

  private LuaService.Launched launch(String commandLine) {
    return LuaService.launch(environment, context, 0, new LuaService.Start(commandLine, Map.of()));
  }

  private @Nullable Long find(String name) {
    Long own = environment.registry.find(name);
    long other = own != null ? own : context.service(withoutDot(name)).handle();
    return other == 0 ? null : other;
  }

  /**
   * Registers a name for Lua at once. Also registers it for Java, without skynet's leading dot,
   * unless a Java service has it.
   */
  private boolean name(String name, long handle) {

    if (!environment.registry.name(name, handle)) {
      return false;
    }
    if (handle == context.handle()) {
      registerUnlessTaken(context, withoutDot(name));
    } else {
      context.service(handle).send(LuaService.REGISTER, withoutDot(name));
    }
    return true;
  }

  /** Registers a name with the node. If it is taken there, only Lua finds this service by it. */
  static void registerUnlessTaken(ServiceContext context, String name) {
    try {
      context.register(name);
    } catch (IllegalStateException taken) {
      context
          .plugin()
          .log()
          .debug("Only Lua knows this service by its name: {}", taken.getMessage());
    }
  }

  private static String withoutDot(String name) {
    return name.startsWith(".") ? name.substring(1) : name;
  }

  /** Scripts can't end Java's services. */
  private void kill(long handle) {
    if (environment.registry.has(handle)) {
      environment.registry.remove(handle);
      context.service(handle).stop();
    }
  }

  /**
   * The start service has failed. Exits the process if no other service of the project is running.
   */
  private void giveUp() {
    if (environment.registry.countOwn() <= FIRST_SERVICES) {
      environment.process.exit(1);
    }
  }
}
