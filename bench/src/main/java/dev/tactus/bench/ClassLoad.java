package dev.tactus.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tactus.api.PluginContext;
import java.io.IOException;
import java.io.InputStream;

/**
 * The extension of {@link Mending}'s plugin. It loads every class at once, as no real plugin does.
 */
final class ClassLoad {
  static final String LIST = "classes.txt";
  static final String DONE = "All classes are loaded";

  ClassLoad(PluginContext plugin) throws IOException, ClassNotFoundException {
    ClassLoader loader = getClass().getClassLoader();
    try (InputStream list = requireNonNull(loader.getResourceAsStream(LIST))) {
      for (String file : new String(list.readAllBytes(), UTF_8).lines().toList()) {
        try {
          Class.forName(file.replace(".class", "").replace('/', '.'), false, loader);
        } catch (NoClassDefFoundError orphan) {
          // It has been read and mended by now, though its superclass is not among the 1,000.
        }
      }
    }
    plugin.log().info(DONE);
  }
}
