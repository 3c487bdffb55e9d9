package dev.tactus.spi.lua;

import dev.tactus.api.service.ServiceContext;
import org.pf4j.ExtensionPoint;

/** The extension point for a Lua module. Services can {@code require} it; rooms can't. */
public interface LuaBinding extends ExtensionPoint {
  /** What {@code require} is given. */
  String module();

  /** Adds the functions. Called on the turn of each service that requires the module, once. */
  void define(LuaModule module, ServiceContext context);
}
