package dev.tactus.lua;

import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Vm;
import java.util.function.BiConsumer;
import org.slf4j.Logger;

/** The owner of a VM that only evaluates one file, such as a kind of room or a skynet config. */
record FileEvaluator(Logger log, BiConsumer<String, Functions.Module> modules) implements Vm.Owner {
  @Override
  public void define(String name, Functions.Module module) {
    modules.accept(name, module);
  }

  @Override
  public void onError(Throwable error) {
    log.error("A script threw", error);
  }

  /** Nothing to do: the VM also raises an error, which ends the evaluation. */
  @Override
  public void onAbort(String reason) {}
}
