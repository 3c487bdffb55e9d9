package dev.tactus.core.plugin;

import java.io.IOException;

/** Asks a generation's extensions for what the runtime itself doesn't know of. */
public interface Declarations {
  /** Runs on the plugin's class loader, before anything of it starts. Throwing leaves it out. */
  void read(Generation plugin) throws IOException;
}
