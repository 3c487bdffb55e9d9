package dev.tactus.core.plugin;

import dev.tactus.core.mend.MendingLoader;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Loads one generation of a plugin. It looks in the JDK and the host's exported packages first,
 * then in the plugin's jar, then in its dependencies. It can't see Netty or the core.
 */
final class GenerationLoader extends MendingLoader {
  private static final List<String> EXPORTED =
      List.of(
          "dev.tactus.api.",
          "dev.tactus.spi.",
          "org.pf4j.",
          "org.slf4j.",
          "org.jspecify.",
          "com.google.protobuf.",
          "com.fasterxml.jackson.");

  static {
    registerAsParallelCapable();
  }

  private final List<ClassLoader> dependencies;

  GenerationLoader(String id, List<Path> jars, List<ClassLoader> dependencies) throws IOException {
    super(id, new URL[0], getPlatformClassLoader());
    for (Path jar : jars) {
      addURL(jar.toUri().toURL());
    }
    this.dependencies = List.copyOf(dependencies);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (EXPORTED.stream().anyMatch(name::startsWith)) {
      // A plugin may bring more of Jackson or protobuf than the host has.
      Class<?> exported = tryLoad(GenerationLoader.class.getClassLoader(), name);
      if (exported != null) {
        return exported;
      }
    }
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException notOurs) {
      return dependencies.stream()
          .map(dependency -> tryLoad(dependency, name))
          .filter(Objects::nonNull)
          .findFirst()
          .orElseThrow(() -> notOurs);
    }
  }

  private static @Nullable Class<?> tryLoad(ClassLoader loader, String name) {
    try {
      return loader.loadClass(name);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
