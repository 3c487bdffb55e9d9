package dev.tactus.lua;

import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.lua.LuaBinding;
import dev.tactus.spi.lua.LuaModule;
import java.util.function.Consumer;

/** A third party's module. */
record OneBinding(String module, Consumer<LuaModule> functions) implements LuaBinding {
  @Override
  public void define(LuaModule module, ServiceContext context) {
    functions.accept(module);
  }
}
