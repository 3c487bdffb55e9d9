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
record ServiceFunctions(Realm realm, ServiceContext context, LuaService service, Supplier<Vm> vm) {
  /** The logger and the bootstrap. */
  private static final int FIRST_SERVICES = 2;

  void define(Functions.Module module) {
    module.gives("self", given -> context.handle());
    module.gives("find", given -> find(given.text(1)));
    module.gives("name", given -> name(given.text(1), given.integer(2)));
    module.gives("is_alive", given -> isAlive(given.integer(1)));
    module.gives("launch", given -> launch(given.text(1)).handle());
    module.awaits("start", given -> launch(given.text(1)).started());
    module.gives("system", given -> realm.systemService(given.text(1), context));
    Mail mail = new Mail(realm, context);
    module.gives("send_keyed", given -> mail.sendData(keyed(given), bytes(given, 3)));
    module.awaits(
        "call_keyed",
        given ->
            mail.callWithData(keyed(given), bytes(given, 3)).thenApply(Functions.Results::new));
    module.does("exit", given -> service.exit());
    module.does("kill", given -> kill(given.integer(1)));
    module.does("abort", given -> realm.process.exit(0));
    module.does("give_up", given -> giveUp());
    module.does("log", given -> realm.process.log(context, bytes(given, 1)));
    module.does("vouch_for", given -> realm.dumps.add(bytes(given, 1)));
    module.gives("is_vouched_for", given -> realm.dumps.contains(bytes(given, 1)));
    module.gives("getenv", given -> realm.env.get(given.text(1)));
    module.gives("setenv", given -> realm.env.putIfAbsent(given.text(1), given.text(2)) == null);
    module.gives("uptime", given -> context.uptime().toNanos());
    module.gives("started_millis", given -> realm.startedAt(context).toEpochMilli());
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
    return !realm.residents.isEnding(handle) && context.service(handle).isAlive();
  }

  private LuaService.Launched launch(String commandLine) {
    return LuaService.launch(realm, context, 0, new LuaService.Start(commandLine, Map.of()));
  }

  private @Nullable Long find(String name) {
    Long own = realm.residents.find(name);
    long other = own != null ? own : context.service(withoutDot(name)).handle();
    return other == 0 ? null : other;
  }

  /**
   * Lua has the name at once. Java has it too, less skynet's leading dot, unless it is taken there.
   */
  private boolean name(String name, long handle) {

    if (!realm.residents.name(name, handle)) {
      return false;
    }
    if (handle == context.handle()) {
      registerUnlessTaken(context, withoutDot(name));
    } else {
      context.service(handle).send(LuaService.REGISTER, withoutDot(name));
    }
    return true;
  }

  /** Makes a name known beyond Lua. One that a Java service has stays that service's for Java. */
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
    if (realm.residents.has(handle)) {
      realm.residents.remove(handle);
      context.service(handle).stop();
    }
  }

  /** The first service has failed. If it has left none behind, nothing can ever happen. */
  private void giveUp() {
    if (realm.residents.countOwn() <= FIRST_SERVICES) {
      realm.process.exit(1);
    }
  }
}
