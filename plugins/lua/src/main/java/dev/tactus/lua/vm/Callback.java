package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A Lua function that Java may call. Each call runs in a coroutine, and so may wait. */
public record Callback(Vm vm, long id) {
  /** Runs one of the runtime's functions: its arguments begin with a module and a name. */
  public static Callback entryOf(Vm vm) {
    return new Callback(vm, 1);
  }

  /** Calls it and awaits nothing. Its error goes to the VM's owner. */
  public void tell(ByteString arguments) {
    vm.callback(id, null, arguments);
  }

  /** Fails with a {@link TactusException} if the script refuses, or else a {@link ScriptError}. */
  public CompletableFuture<Arguments> ask(@Nullable Object... arguments) {
    CompletableFuture<ByteString> results = new CompletableFuture<>();
    vm.callback(id, ReplyHandler.of(results), Packed.of(arguments));
    return results.thenApply(vm::read);
  }

  /** Its results, or nothing if it has begun to wait. Throws what it has raised so far. */
  public Optional<Arguments> run(@Nullable Object... arguments) {
    CompletableFuture<Arguments> results = ask(arguments);
    if (!results.isDone()) {
      results.whenComplete((late, failure) -> vm.reportLate(failure));
      return Optional.empty();
    }
    try {
      return Optional.of(results.join());
    } catch (CompletionException raised) {
      throw raised.getCause() instanceof RuntimeException cause ? cause : raised;
    }
  }

  /** As {@link #run}, for a function that must not wait. */
  public Arguments runAtOnce(@Nullable Object... arguments) {
    return run(arguments)
        .orElseThrow(() -> new ScriptError("this function must return without waiting", ""));
  }
}
