package dev.tactus.testkit;

import dev.tactus.api.room.RoomProvider;
import dev.tactus.core.plugin.PluginSource;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.ScriptedRoomProvider;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.pf4j.PluginDescriptor;

/** A plugin from the test's class path, whose classes are loaded again and mended. */
record MendedPlugin(ClassPathPlugin plain, ClassLoader mended) implements PluginSource {
  /**
   * The plugins as one start of a node runs them. If a game has rooms, all games share a new
   * loader, so that they still share their classes.
   */
  static List<PluginSource> among(List<ClassPathPlugin> plugins) {
    List<ClassPathPlugin> games =
        plugins.stream()
            .filter(plugin -> plugin.extensions().stream().allMatch(MendedPlugin::canBeMadeAgain))
            .toList();
    List<Class<?>> extensions =
        games.stream()
            .flatMap(game -> game.extensions().stream())
            .<Class<?>>map(MendedPlugin::classOf)
            .toList();
    if (extensions.stream().noneMatch(RoomProvider.class::isAssignableFrom)) {
      return List.copyOf(plugins);
    }
    ClassLoader mended = TestClassLoader.of(extensions);
    return plugins.stream()
        .map(plugin -> games.contains(plugin) ? new MendedPlugin(plugin, mended) : plugin)
        .map(PluginSource.class::cast)
        .toList();
  }

  /** An object with no fields is the same as its class. */
  private static boolean canBeMadeAgain(Object extension) {
    Class<?> type = classOf(extension);
    if (TestClassLoader.isTheHosts(type.getName())
        || ScriptedRoomProvider.class.isAssignableFrom(type)) {
      return false;
    }
    return extension instanceof Class<?>
        || (type.getCanonicalName() != null
            && type.getSuperclass() == Object.class
            && Stream.of(type.getDeclaredFields())
                .allMatch(field -> Modifier.isStatic(field.getModifiers()))
            && Stream.of(type.getDeclaredConstructors())
                .allMatch(constructor -> constructor.getParameterCount() == 0));
  }

  private static Class<?> classOf(Object extension) {
    return extension instanceof Class<?> type ? type : extension.getClass();
  }

  @Override
  public String origin() {
    return plain.origin();
  }

  @Override
  public PluginDescriptor descriptor() {
    return plain.descriptor();
  }

  @Override
  public PluginSource under(RecordFormat format) {
    return format == RecordFormat.V1 ? plain : this;
  }

  @Override
  public Code open(List<ClassLoader> dependencies) throws ClassNotFoundException {
    List<Object> extensions = new ArrayList<>();
    for (Object extension : plain.extensions()) {
      extensions.add(mended.loadClass(classOf(extension).getName()));
    }
    return new Code(mended, plain.open(dependencies).files(), extensions);
  }
}
