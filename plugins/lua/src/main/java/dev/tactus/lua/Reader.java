package dev.tactus.lua;

import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Vm;
import java.util.function.BiConsumer;
import org.slf4j.Logger;

/** The owner of a VM that lives only to read a file's values. */
record Reader(Logger log, BiConsumer<String, Functions.Module> modules) implements Vm.Owner {
  @Override
  public void define(String name, Functions.Module module) {
    modules.accept(name, module);
  }

  @Override
  public void onError(Throwable error) {
    log.error("A script threw", error);
  }

  /** The error that comes with it ends the reading. */
  @Override
  public void onAbort(String reason) {}
}
