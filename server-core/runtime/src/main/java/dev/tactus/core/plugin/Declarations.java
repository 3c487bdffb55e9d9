package dev.tactus.core.plugin;

import java.io.IOException;

/** Lets higher layers read the extensions that the runtime doesn't know, such as kinds of room. */
public interface Declarations {
  /**
   * Runs with the plugin's class loader, before the plugin starts. If it throws, the plugin is not
   * loaded.
   */
  void read(Generation plugin) throws IOException;
}
