package dev.tactus.system;

import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.core.plugin.PluginSource;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.pf4j.DefaultPluginDescriptor;
import org.pf4j.PluginDescriptor;

/** A plugin of objects or classes that a test has, for a node in the same process. */
record EmbeddedPlugin(String origin, List<Object> extensions) implements PluginSource {
  EmbeddedPlugin(String id, Object extension) {
    this(id, List.of(extension));
  }

  @Override
  public PluginDescriptor descriptor() {
    return new DefaultPluginDescriptor(
        origin, "", "org.pf4j.Plugin", ApiVersion.CURRENT, "*", "", "");
  }

  @Override
  public Code open(List<ClassLoader> dependencies) {
    Class<?> first = extensions.get(0) instanceof Class<?> type ? type : EmbeddedPlugin.class;
    URL[] files = {first.getProtectionDomain().getCodeSource().getLocation()};
    return new Code(first.getClassLoader(), new URLClassLoader(files, null), extensions);
  }
}
