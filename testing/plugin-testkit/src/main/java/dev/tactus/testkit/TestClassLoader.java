package dev.tactus.testkit;

import dev.tactus.core.mend.MendingLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads a game and its libraries again from the test's class path, to mend them. */
final class TestClassLoader extends MendingLoader {
  /** What a node shares with its plugins, and what a game's test shares with its test framework. */
  private static final Pattern HOSTS =
      Pattern.compile(
          "(dev\\.tactus\\.(api|spi|core|testkit|auth|codec|store|recorder|matchmaker|mgr|lua|redis|console)"
              + "|org\\.(pf4j|slf4j|jspecify|junit|opentest4j|jacoco)|com\\.google\\.protobuf|com\\.fasterxml\\.jackson)\\..*");

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader test;

  private TestClassLoader(ClassLoader test) {
    super("games", new URL[0], getPlatformClassLoader());
    this.test = test;
  }

  static TestClassLoader of(List<Class<?>> extensions) {
    TestClassLoader loader =
        new TestClassLoader(extensions.get(extensions.size() - 1).getClassLoader());
    try {
      loader.mend(
          extensions.stream()
              .map(type -> type.getProtectionDomain().getCodeSource())
              .distinct()
              .map(CodeSource::getLocation)
              .toList(),
          extensions.stream().map(Class::getName).collect(Collectors.toSet()));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return loader;
  }

  static boolean isTheHosts(String className) {
    return HOSTS.matcher(className).matches();
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return isTheHosts(name) ? test.loadClass(name) : super.findClass(name);
  }

  @Override
  public @Nullable URL findResource(String name) {
    return test.getResource(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    return test.getResources(name);
  }
}
