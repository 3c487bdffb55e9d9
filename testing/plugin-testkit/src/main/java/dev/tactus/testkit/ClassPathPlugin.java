package dev.tactus.testkit;

import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.core.plugin.PluginSource;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.stream.Stream;
import org.pf4j.DefaultPluginDescriptor;
import org.pf4j.PluginDescriptor;

/** A plugin whose classes are on the test's class path. Its files are those beside them. */
record ClassPathPlugin(String id, List<Object> extensions) implements PluginSource {
  static ClassPathPlugin of(String id, Object extension, Object... more) {
    return new ClassPathPlugin(id, Stream.concat(Stream.of(extension), Stream.of(more)).toList());
  }

  @Override
  public String origin() {
    return id;
  }

  @Override
  public PluginDescriptor descriptor() {
    return new DefaultPluginDescriptor(id, "", "org.pf4j.Plugin", ApiVersion.CURRENT, "*", "", "");
  }

  @Override
  public Code open(List<ClassLoader> dependencies) {
    Class<?> first =
        extensions.get(0) instanceof Class<?> type ? type : extensions.get(0).getClass();
    URL[] home = {first.getProtectionDomain().getCodeSource().getLocation()};
    return new Code(first.getClassLoader(), new URLClassLoader(home, null), extensions);
  }
}
