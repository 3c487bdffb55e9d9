package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.tactus.core.mend.MendingLoader;
import java.beans.Introspector;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Keeps the JDK and the host's libraries from holding on to a plugin's jar or classes. */
final class LoaderLeaks {
  private LoaderLeaks() {}

  /** The JDK's cache would keep a jar open for good after {@code getResource(..).openStream()}. */
  static void preventCachedJars() {
    URLConnection.setDefaultUseCaches("jar", false);
  }

  /** {@link DriverManager} looks for drivers only once, so it would miss a later generation's. */
  static void registerDrivers(URLClassLoader plugin) {
    if (plugin.findResource("META-INF/services/java.sql.Driver") != null) {
      try {
        ServiceLoader.load(Driver.class, plugin).forEach(registersItself -> {});
      } catch (ServiceConfigurationError | LinkageError broken) {
        Plugins.LOG.warn("A JDBC driver of {} can't load: {}", plugin.getName(), broken.toString());
      }
    }
  }

  /** Call when the plugin has stopped, and before its loader is closed. */
  static void release(ClassLoader plugin) throws Exception {
    if (plugin instanceof MendingLoader mended) {
      mended.threads.end();
    }
    // The JDK's own threads, such as an HttpClient's, have the loader from the code that set them
    // off.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (plugin.equals(thread.getContextClassLoader())) {
        thread.setContextClassLoader(LoaderLeaks.class.getClassLoader());
      }
    }
    ResourceBundle.clearCache(plugin);
    // A mapper that the plugin makes itself shares this factory with the host.
    TypeFactory.defaultInstance().clearCache();
    if (ModuleLayer.boot().findModule("java.desktop").isPresent()) {
      Introspector.flushCaches();
    }
    new ChildLoader(plugin).copyOf(DriverRemover.class).call();
  }

  /** The names of the live threads that are running code of a plugin with this loader's name. */
  static List<String> threadsOf(ClassLoader plugin) {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(
            thread ->
                Stream.of(thread.getValue())
                    .anyMatch(
                        frame -> Objects.equals(frame.getClassLoaderName(), plugin.getName())))
        .map(thread -> thread.getKey().getName())
        .sorted()
        .toList();
  }

  /**
   * {@link DriverManager} shows a driver only to code whose loader sees it, so this runs in one.
   */
  public static final class DriverRemover implements Callable<Boolean> {
    @Override
    public Boolean call() throws SQLException {
      // Listing another generation's driver initialises this one's copy, which then registers.
      DriverManager.getDrivers();
      ClassLoader plugin = getClass().getClassLoader().getParent();
      for (Driver driver : DriverManager.drivers().toList()) {
        if (plugin.equals(driver.getClass().getClassLoader())) {
          DriverManager.deregisterDriver(driver);
        }
      }
      return true;
    }
  }

  private static final class ChildLoader extends ClassLoader {
    ChildLoader(ClassLoader plugin) {
      super(plugin);
    }

    /** The loader of an embedded plugin's files doesn't see {@code java.sql}. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return getPlatformClassLoader().loadClass(name);
    }

    Callable<?> copyOf(Class<? extends Callable<?>> type)
        throws IOException, ReflectiveOperationException {
      String file = "/" + type.getName().replace('.', '/') + ".class";
      try (InputStream input = requireNonNull(type.getResourceAsStream(file))) {
        byte[] code = input.readAllBytes();
        return (Callable<?>)
            defineClass(type.getName(), code, 0, code.length).getConstructor().newInstance();
      }
    }
  }
}
