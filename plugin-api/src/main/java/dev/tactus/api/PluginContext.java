package dev.tactus.api;

import dev.tactus.spi.Platform;
import java.nio.file.Path;
import org.slf4j.Logger;

/** What the node gives one plugin. Safe on any thread. */
@Provided
public interface PluginContext {
  /** The {@code Plugin-Id} in the jar's manifest. */
  String id();

  /**
   * Reads the operator's section {@code plugins.<id>}, over the jar's {@code defaults.yaml}, into a
   * record. A component {@code roundTime} is the key {@code round_time}. To refuse a value, throw
   * {@link IllegalArgumentException} from the record's constructor.
   *
   * <p>Call it from the extension's constructor or provider method, so that {@code tactus check}
   * finds the operator's mistakes.
   */
  <T> T config(Class<T> type);

  /** A logger named by the plugin's id. Its lines also carry the service that wrote them. */
  Logger log();

  /** The plugin's own folder, {@code <data_dir>/plugins/<id>}, made on first use. */
  Path dataDir();

  /** The node's metrics. What a plugin adds goes when the plugin does. */
  Metrics metrics();

  /** More of the node, for infrastructure plugins. Games rarely need it. */
  Platform platform();
}
