package dev.tactus.core.plugin;

import dev.tactus.core.value.RecordFormat;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.List;
import org.pf4j.PluginDescriptor;

/** Where a plugin's code comes from: a jar, or a test's own class path. */
public interface PluginSource {
  /** Names it in the log. */
  String origin();

  PluginDescriptor descriptor();

  /** Identifies its code in records, once it is open. Empty for code that can't be archived. */
  default String hash() {
    return "";
  }

  /** Whether it runs when the conf doesn't say. This loads none of its code. */
  default boolean isOnByDefault() {
    return true;
  }

  /** How far it can change while the node runs: the manifest's {@code Plugin-Reload}. */
  enum Reload {
    FULL,
    /** It can restart, but only with the classes already loaded, as native code requires. */
    SAME_CLASSES,
    RESTART
  }

  default Reload reload() {
    return Reload.FULL;
  }

  /** Takes a copy of the code as it is now, and returns its {@link #hash}. */
  default String pin() throws IOException {
    return hash();
  }

  /** The same code, to be loaded as the matches of that format have it. */
  default PluginSource under(RecordFormat format) throws IOException {
    return this;
  }

  /** Makes the code loadable, seeing the classes of the plugins that it depends on. */
  Code open(List<ClassLoader> dependencies) throws IOException, ClassNotFoundException;

  /**
   * A plugin's code.
   *
   * @param files finds the plugin's own files and nobody else's; closed when it is unloaded
   * @param extensions each is an extension, or the class of one
   */
  record Code(ClassLoader classes, URLClassLoader files, List<Object> extensions) {}
}
