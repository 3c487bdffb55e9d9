package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.api.service.StopReason;
import dev.tactus.lua.vm.BoundModule;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.admin.Inspectable;
import dev.tactus.spi.lua.LuaBinding;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A service that runs a Lua script, in a VM of its own. */
final class LuaService implements Inspectable, Vm.Owner {
  static final String TYPE = "service";

  static final String REGISTER = "lua:register";

  private static final String START = "lua:start";
  static final Duration START_LIMIT = Duration.ofMinutes(1);
  private static final long HUNDREDTH_MILLIS = 10;
  private static final long LONGEST_HUNDREDTHS = 1L << 40;

  /**
   * The first message to a new service.
   *
   * @param commandLine the script's name and its arguments, with spaces between
   */
  record Start(String commandLine, Map<String, ?> globals) {}

  /** A service that has been launched. Its start gives its handle, or nothing if it has exited. */
  record Launched(long handle, CompletionStage<Long> started, ServiceRegistry.Entry registration) {
    /** As {@link #started}, but it fails with the script's own error, which no client may see. */
    CompletionStage<Long> startedOrWhyNot() {
      return started.exceptionallyCompose(
          failure -> failedFuture(requireNonNullElse(registration.startFailure, failure)));
    }
  }

  private record Description(
      String script, long events, long busyMillis, @Nullable JsonNode tasks) {}

  private final LuaEnvironment environment;
  private final Scripts scripts;
  private final ServiceContext context;
  private final ServiceRegistry.Entry registration;
  private final Messaging messaging;
  private final CompletableFuture<@Nullable Long> started = new CompletableFuture<>();
  private final Vm vm;
  private @Nullable SocketFunctions sockets;
  private @Nullable KeyedStartup keyedStartup;
  private String name = "";
  private boolean hasFailedToStart;

  LuaService(LuaEnvironment environment, Scripts scripts, ServiceContext context) {
    this.environment = environment;
    this.scripts = scripts;
    this.context = context;
    this.messaging = new Messaging(environment, context);
    this.vm = new Vm(environment.library, environment.profile, this);
    this.registration = environment.registry.add(context.handle());
    registration.stop = () -> context.post(context::exit);
    messaging.deliverTo(this::deliver);
    context.on(START, Start.class, call -> call.replyWith(start(call.data())));
    context.on(
        REGISTER, String.class, call -> ServiceFunctions.registerUnlessTaken(context, call.data()));
  }

  /** The service of one key, which runs {@code keyed/<type>.lua}. */
  static LuaService keyed(
      LuaEnvironment environment, ServiceContext context, String type, String key) {
    LuaService service = new LuaService(environment, environment.scripts, context);
    String script = "keyed/" + type;
    service.name = script + " " + key;
    service.keyedStartup = new KeyedStartup(context, script, service::exit);
    service.keyedStartup.await(
        Callback.entryOf(service.vm).ask("service", "start_keyed", script, key),
        () -> {
          service.registration.isKilled = true;
          service.hasFailedToStart = true;
        });
    return service;
  }

  static Launched launch(
      LuaEnvironment environment, ServiceContext parent, int build, Start start) {
    ServiceRef child = parent.launch(TYPE, build);
    ServiceRegistry.Entry registration = environment.registry.add(child.handle());
    return new Launched(
        child.handle(),
        child.call(
            START, start, Long.class, environment.process.callDeadline().orElse(START_LIMIT)),
        registration);
  }

  /**
   * Runs the script, and what it gives to {@code skynet.start}. If that fails, the service ends.
   */
  CompletionStage<@Nullable Long> start(Start start) {
    name = start.commandLine();
    Callback.entryOf(vm)
        .ask("service", "start", start.commandLine(), start.globals())
        .whenComplete(
            (results, failure) -> {
              if (failure == null) {
                started.complete(context.handle());
              } else {
                abort("the script " + name + " failed: " + failure.getMessage());
                failStart(failure);
              }
            });
    return started;
  }

  private void failStart(Throwable failure) {
    if (!started.isDone()) {
      hasFailedToStart = true;
      registration.startFailure = failure;
      started.completeExceptionally(failure);
    }
  }

  private void deliver(Call<?> message, Consumer<Vm> event) {
    if (keyedStartup == null) {
      ifAlive(event);
    } else {
      keyedStartup.whenStarted(message, () -> ifAlive(event));
    }
  }

  private void ifAlive(Consumer<Vm> event) {
    if (!registration.isKilled) {
      event.accept(vm);
    }
  }

  void exit() {
    environment.registry.remove(context.handle());
    context.exit();
  }

  private void abort(String cause) {
    environment.registry.remove(context.handle());
    context.plugin().platform().abort(context, cause);
  }

  @Override
  public void define(String module, Functions.Module functions) {
    switch (module) {
      case "service" ->
          new ServiceFunctions(environment, context, this, () -> vm).define(functions);
      case "node" -> new NodeFunctions(context, environment.secrets).defineNode(functions);
      case "rooms" -> new NodeFunctions(context, environment.secrets).defineRooms(functions);
      case "store" -> new StoreFunctions(context.store(), true).define(functions);
      case "socket" -> {
        sockets = new SocketFunctions(environment, context, this::ifAlive);
        sockets.define(functions);
      }
      case "timers" -> TimerFunctions.define(functions, context.timers(), () -> vm);
      default -> new CommonFunctions(environment, scripts).define(module, functions);
    }
    if (module.startsWith("binding:")) {
      context.plugin().platform().extensions(LuaBinding.class).stream()
          .filter(binding -> module.equals("binding:" + binding.module()))
          .findFirst()
          .ifPresent(binding -> BoundModule.define(binding, functions, context));
    }
  }

  @Override
  public void onPost(
      long to, long source, long session, long awaited, int protocol, ByteString bytes) {
    if (to < 0 && sockets != null) {
      sockets.write(-to, bytes); // A socket has the address -fd.
      return;
    }
    Packet packet = new Packet(protocol, session, source, awaited != 0, bytes);
    if (awaited == 0) {
      messaging.send(to, packet);
    } else {
      messaging
          .call(to, packet)
          .whenComplete((answer, failure) -> resume(awaited, answer, failure));
    }
  }

  /** A delay of 0 queues the timer behind the messages that are waiting, as in skynet. */
  @Override
  public void onTimer(long session, long hundredths) {
    Runnable due = () -> resume(session, null, null);
    if (hundredths > 0 || !context.post(due)) {
      context
          .timers()
          .after(
              Duration.ofMillis(
                  Math.max(0, Math.min(hundredths, LONGEST_HUNDREDTHS)) * HUNDREDTH_MILLIS),
              due);
    }
  }

  private void resume(long session, @Nullable ByteString results, @Nullable Throwable failure) {
    if (!registration.isKilled) {
      vm.resume(session, results, failure);
    }
  }

  @Override
  public void post(Runnable task) {
    context.post(task);
  }

  @Override
  public void onError(Throwable error) {
    environment.log.error("A callback of {} threw", name, error);
  }

  @Override
  public void onAbort(String reason) {
    environment.log.error(
        "The service {} is stopped, since it is over plugins.lua.max_memory_bytes", name);
    failStart(new ScriptError(name + " is over plugins.lua.max_memory_bytes", ""));
    abort("the script " + name + " is over plugins.lua.max_memory_bytes");
  }

  @Override
  public void onSize(long bytes) {
    environment.noteSize("the service :%08x %s".formatted(context.handle(), name), bytes);
  }

  @Override
  public String title() {
    return name;
  }

  @Override
  public long memoryBytes() {
    return Callback.entryOf(vm).runAtOnce("host", "memory").integer(1);
  }

  @Override
  public Object describe() {
    JsonNode tasks = Callback.entryOf(vm).runAtOnce("inspection", "summary").data(1);
    return new Description(name, vm.events(), vm.busy().toMillis(), tasks);
  }

  @Override
  public void onStop(StopReason reason) {
    environment.registry.forget(context.handle());
    // As after a Java constructor that threw, a last save would store a state that never loaded.
    if (!hasFailedToStart) {
      Callback.entryOf(vm)
          .tell(Packed.of("lifetime", "stop", reason.name().toLowerCase(Locale.ROOT)));
    }
    vm.close();
    if (!environment.largeVms.isEmpty()) {
      onSize(0);
    }
    started.complete(null);
  }
}
