package dev.tactus.lua.vm;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.tactus.api.TactusException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The Java functions that one VM may call, by module. A module is defined when it is first named.
 */
public final class Functions {
  static final ByteString SUCCESS = Packed.of(true);
  private static final ByteString FAILURE = Packed.of(false);

  private record Entry(
      String name, Function<Arguments, ? extends @Nullable Object> body, boolean isAsync) {}

  /** Several results of one function. */
  public record Results(ByteString packed) {}

  /** One module's functions. */
  public final class Module {
    private final Map<String, Integer> ids = new HashMap<>();

    public void gives(String name, Function<Arguments, ? extends @Nullable Object> body) {
      add(new Entry(name, body, false));
    }

    public void does(String name, Consumer<Arguments> body) {
      gives(
          name,
          arguments -> {
            body.accept(arguments);
            return new Results(ByteString.EMPTY);
          });
    }

    /** The stage must complete on the VM's own turn. */
    public void awaits(String name, Function<Arguments, CompletionStage<?>> body) {
      add(new Entry(name, body, true));
    }

    private void add(Entry entry) {
      ids.put(entry.name(), entries.size());
      entries.add(entry);
    }
  }

  private final Vm vm;
  private final Vm.Owner owner;
  private final Map<String, Module> modules = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();

  Functions(Vm vm, Vm.Owner owner) {
    this.vm = vm;
    this.owner = owner;
  }

  /** Given a module, says whether there is one; given a name too, gives that function's id. */
  ByteString find(Arguments names) {
    Module module = modules.computeIfAbsent(names.text(1), this::define);
    if (module == null || names.count() == 1) {
      return Packed.of(module != null);
    }
    Integer id = module.ids.get(names.text(2));
    return id == null ? ByteString.EMPTY : Packed.of((long) id, entries.get(id).isAsync());
  }

  private @Nullable Module define(String name) {
    Module module = new Module();
    owner.define(name, module);
    return module.ids.isEmpty() ? null : module;
  }

  /**
   * Returns true and the results, or false and a failure. An async one's come under {@code
   * session}.
   */
  ByteString call(int id, long session, ByteString packed) {
    Entry entry = entries.get(id);
    try {
      Object result = entry.body().apply(vm.read(packed));
      if (entry.isAsync() && result instanceof CompletionStage<?> stage) {
        stage
            .thenApply(Functions::pack)
            .whenComplete((results, failure) -> vm.resume(session, results, failure));
        return SUCCESS;
      }
      return SUCCESS.concat(pack(result));
    } catch (TactusException refusal) {
      return FAILURE.concat(ScriptError.pack(refusal));
    } catch (RuntimeException mistake) {
      return FAILURE.concat(
          Packed.of(
              null,
              null,
              entry.name() + ": " + requireNonNullElse(mistake.getMessage(), mistake.toString())));
    }
  }

  private static ByteString pack(@Nullable Object result) {
    return result instanceof Results several ? several.packed() : Packed.of(result);
  }
}
