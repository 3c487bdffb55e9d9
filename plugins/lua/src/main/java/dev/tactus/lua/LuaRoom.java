package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.CallResult;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Callback;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.ScriptError;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.ScriptedRoomContext;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** A room whose hooks are Lua's, in a VM of its own. */
final class LuaRoom implements Room, Vm.Owner, AutoCloseable {
  private final LuaEnvironment environment;
  private final LuaKind kind;
  private final ScriptedRoomContext room;
  private final long format;
  private final ShownValues shown;
  private final String label;
  private final Map<String, Callback> hooks = new HashMap<>();
  private final Vm vm;
  private boolean aborted;

  LuaRoom(LuaEnvironment environment, LuaKind kind, RoomContext room, JsonNode options) {
    this.environment = environment;
    this.kind = kind;
    this.room = (ScriptedRoomContext) room;
    this.format = this.room.recordFormat();
    this.shown = new ShownValues(this.room, kind.precisions());
    this.label = "the room " + room.id() + " of " + kind.name();
    kind.budget().ifPresent(room::budget);
    kind.rewind().ifPresent(limit -> room.rewind(limit, kind.blended()));
    this.vm = new Vm(environment.library, kind.profile(), this);
    try {
      Optional<Arguments> unused =
          Callback.entryOf(vm).run("room", "open", kind.name(), room.id(), options, format);
      hook("on_created");
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  @Override
  public void define(String name, Functions.Module module) {
    switch (name) {
      case "room" -> new RoomFunctions(room, shown).define(module);
      case "room setup" -> defineSetup(module);
      case "store" -> new StoreFunctions(room.store(), format > 1).define(module);
      case "timers" -> TimerFunctions.define(module, room.timers(), () -> vm);
      case "system" -> defineSystem(module);
      default -> new CommonFunctions(environment, kind.scripts()).define(name, module);
    }
  }

  /** A room's lines go to its own log, which replays don't repeat. */
  private void defineSystem(Functions.Module module) {
    new CommonFunctions(environment, kind.scripts()).define("system", module);
    module.gives("mended_script", given -> kind.mendedScript(given.text(1)));
    module.gives("mend", given -> ScriptMender.mend(given.get(1, byte[].class)));
    module.does("print", given -> log(Level.INFO, given.get(1, byte[].class)));
    module.does(
        "log",
        given ->
            log(Level.valueOf(given.text(1).toUpperCase(Locale.ROOT)), given.get(2, byte[].class)));
  }

  private void log(Level level, byte[] line) {
    room.log().atLevel(level).log("{}", new String(line, UTF_8).stripTrailing());
  }

  private void defineSetup(Functions.Module module) {
    module.does(
        "action",
        given ->
            room.answer(
                given.small(1),
                JsonNode.class,
                (player, data) -> run(given.callback(2), player, data)));
    module.does(
        "message",
        given ->
            room.onMessage(given.text(1), JsonNode.class, data -> run(given.callback(2), data)));
    module.does(
        "result", given -> room.onResult(given.text(1), result -> hear(given.callback(2), result)));
    module.does("hook", given -> addHook(given.text(1), given.callback(2)));
    module.does(
        "snapshots",
        given ->
            room.snapshots(
                kind.snapshotEvery(),
                byte[].class,
                () -> now(given.callback(1)).get(1, byte[].class),
                saved -> now(given.callback(2), (Object) saved)));
  }

  private void addHook(String name, Callback hook) {
    switch (name) {
      case "view" -> room.state(() -> shown.view(now(hook)));
      case "view_for" -> room.stateFor(player -> shown.view(now(hook, player)));
      case "on_input" -> room.onInput(JsonNode.class, (player, input) -> run(hook, player, input));
      case "weight" ->
          room.budget(
              kind.budget().orElseThrow(),
              (player, path) -> shown.data(now(hook, player, path), 1));
      default -> hooks.put(name, hook);
    }
  }

  private void hear(Callback handler, CallResult result) {
    JsonNode sent = result.sent(JsonNode.class);
    result
        .failure()
        .ifPresentOrElse(
            failure ->
                run(handler, sent, null, failure.code(), failure.reason(), failure.getMessage()),
            () -> run(handler, sent, result.reply(JsonNode.class)));
  }

  /** Runs a hook, and returns its result; or null if the hook waits before it returns. */
  private @Nullable JsonNode run(@Nullable Callback callback, @Nullable Object... arguments) {
    return callback == null || aborted
        ? null
        : callback.run(arguments).map(results -> results.data(1)).orElse(null);
  }

  private Arguments now(Callback callback, @Nullable Object... arguments) {
    if (aborted) {
      throw new TactusException(503, "gone", "The room's script has been stopped.");
    }
    return callback.runAtOnce(arguments);
  }

  private void hook(String name, @Nullable Object... arguments) {
    Callback hook = hooks.get(name);
    if (hook != null && !aborted) {
      Optional<Arguments> unused = hook.run(arguments);
    }
  }

  @Override
  public void onJoin(Player player) {
    hook("on_join", player.id());
  }

  @Override
  public void onDrop(Player player) {
    hook("on_drop", player.id());
  }

  @Override
  public void onReconnect(Player player) {
    hook("on_reconnect", player.id());
  }

  @Override
  public void onLeave(Player player) {
    hook("on_leave", player.id());
  }

  @Override
  public void onTick() {
    try {
      hook("on_tick");
    } catch (ScriptError error) {
      // As in Java, a value that a call or the store refuses doesn't count against the room.
      if (format == 1 || !error.isBadValue()) {
        throw error;
      }
      onError(error);
    }
  }

  @Override
  public void onClose(String reason) {
    hook("on_close", reason);
  }

  @Override
  public void onError(Throwable error) {
    room.log().error("A callback of {} threw", label, error);
  }

  @Override
  public boolean onOverdue() {
    return aborted || room.timeOut("script_timeout");
  }

  @Override
  public void onAbort(String reason) {
    environment.log.error("{} closes {}", reason, label);
    aborted = true;
    room.close(reason);
  }

  @Override
  public void onSize(long bytes) {
    environment.noteSize(label, bytes);
  }

  @Override
  public void close() {
    aborted = true;
    vm.close();
    onSize(0);
  }
}
