package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.api.service.Call;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.lua.vm.BoundModule;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.admin.Inspectable;
import dev.tactus.spi.lua.LuaBinding;
import java.time.Duration;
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
   * What a new service is told.
   *
   * @param commandLine the script's name and its arguments, with spaces between
   */
  record Start(String commandLine, Map<String, ?> globals) {}

  /** A service that has been launched. Its start gives its handle, or nothing if it has exited. */
  record Launched(long handle, CompletionStage<Long> started, Residents.Resident resident) {
    /** As {@link #started}, but it fails with the script's own error, which no client may see. */
    CompletionStage<Long> startedOrWhyNot() {
      return started.exceptionallyCompose(
          failure -> failedFuture(requireNonNullElse(resident.startFailure, failure)));
    }
  }

  private record Description(
      String script, long events, long busyMillis, @Nullable JsonNode tasks) {}

  private final Realm realm;
  private final Scripts scripts;
  private final ServiceContext context;
  private final Residents.Resident resident;
  private final Mail mail;
  private final CompletableFuture<@Nullable Long> started = new CompletableFuture<>();
  private final Vm vm;
  private @Nullable SocketFunctions sockets;
  private @Nullable KeyedStart keyedStart;
  private String name = "";

  LuaService(Realm realm, Scripts scripts, ServiceContext context) {
    this.realm = realm;
    this.scripts = scripts;
    this.context = context;
    this.mail = new Mail(realm, context);
    this.vm = new Vm(realm.library, realm.profile, this);
    this.resident = realm.residents.add(context.handle());
    resident.stop = () -> context.post(context::exit);
    mail.deliverTo(this::deliver);
    context.on(START, Start.class, call -> call.replyWith(start(call.data())));
    context.on(
        REGISTER, String.class, call -> ServiceFunctions.registerUnlessTaken(context, call.data()));
  }

  /** The service of one key, which runs {@code keyed/<type>.lua}. */
  static LuaService keyed(Realm realm, ServiceContext context, String type, String key) {
    LuaService service = new LuaService(realm, realm.scripts, context);
    String script = "keyed/" + type;
    service.name = script + " " + key;
    service.keyedStart = new KeyedStart(context, script, service::exit);
    service.keyedStart.await(
        Callback.entryOf(service.vm).ask("service", "start_keyed", script, key),
        () -> service.resident.isKilled = true);
    return service;
  }

  static Launched launch(Realm realm, ServiceContext parent, int build, Start start) {
    ServiceRef child = parent.launch(TYPE, build);
    Residents.Resident resident = realm.residents.add(child.handle());
    return new Launched(
        child.handle(),
        child.call(START, start, Long.class, realm.process.callDeadline().orElse(START_LIMIT)),
        resident);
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
                exit();
                failStart(failure);
              }
            });
    return started;
  }

  private void failStart(Throwable failure) {
    if (!started.isDone()) {
      resident.startFailure = failure;
      started.completeExceptionally(failure);
    }
  }

  private void deliver(Call<?> message, Consumer<Vm> event) {
    if (keyedStart == null) {
      ifAlive(event);
    } else {
      keyedStart.whenStarted(message, () -> ifAlive(event));
    }
  }

  private void ifAlive(Consumer<Vm> event) {
    if (!resident.isKilled) {
      event.accept(vm);
    }
  }

  void exit() {
    realm.residents.remove(context.handle());
    context.exit();
  }

  @Override
  public void define(String module, Functions.Module functions) {
    switch (module) {
      case "service" -> new ServiceFunctions(realm, context, this, () -> vm).define(functions);
      case "node" -> new NodeFunctions(context, realm.secrets).defineNode(functions);
      case "rooms" -> new NodeFunctions(context, realm.secrets).defineRooms(functions);
      case "store" -> new StoreFunctions(context.store()).define(functions);
      case "socket" -> {
        sockets = new SocketFunctions(realm, context, this::ifAlive);
        sockets.define(functions);
      }
      case "timers" -> TimerFunctions.define(functions, context.timers(), () -> vm);
      default -> new CommonFunctions(realm, scripts).define(module, functions);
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
      mail.send(to, packet);
    } else {
      mail.call(to, packet).whenComplete((answer, failure) -> resume(awaited, answer, failure));
    }
  }

  /** No time at all is the back of the mailbox, as in skynet. */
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
    if (!resident.isKilled) {
      vm.resume(session, results, failure);
    }
  }

  @Override
  public void post(Runnable task) {
    context.post(task);
  }

  @Override
  public void onError(Throwable error) {
    realm.log.error("A callback of {} threw", name, error);
  }

  @Override
  public void onAbort(String reason) {
    realm.log.error(
        "The service {} is stopped, since it is over plugins.lua.max_memory_bytes", name);
    failStart(new ScriptError(name + " is over plugins.lua.max_memory_bytes", ""));
    exit();
  }

  @Override
  public void onSize(long bytes) {
    realm.noteSize("the service :%08x %s".formatted(context.handle(), name), bytes);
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
  public void onStop() {
    realm.residents.forget(context.handle());
    Callback.entryOf(vm).tell(Packed.of("lifetime", "stop"));
    vm.close();
    if (!realm.largeVms.isEmpty()) {
      onSize(0);
    }
    started.complete(null);
  }
}
