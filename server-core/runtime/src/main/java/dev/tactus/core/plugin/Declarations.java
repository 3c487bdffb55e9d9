package dev.tactus.core.plugin;

import java.io.IOException;

/** Lets higher layers read the extensions that the runtime doesn't know, such as kinds of room. */
public interface Declarations {
  /** Runs with the plugin's class loader, before it starts. Throwing leaves the plugin out. */
  void read(Generation plugin) throws IOException;
}
