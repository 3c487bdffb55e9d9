package dev.tactus.simulation.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.core.plugin.PluginSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.DefaultPluginDescriptor;
import org.pf4j.PluginDescriptor;

/** A plugin with no jar. Its only file is {@code defaults.yaml}, unless that is empty. */
record MemoryPlugin(String id, String defaults, List<Object> extensions) implements PluginSource {
  @Override
  public String origin() {
    return id;
  }

  @Override
  public PluginDescriptor descriptor() {
    return new DefaultPluginDescriptor(id, "", "org.pf4j.Plugin", ApiVersion.CURRENT, "*", "", "");
  }

  @Override
  public Code open(List<ClassLoader> dependencies) throws IOException {
    URL file =
        new URL(
            "memory",
            "",
            0,
            id,
            new URLStreamHandler() {
              @Override
              protected URLConnection openConnection(URL same) {
                return new URLConnection(same) {
                  @Override
                  public void connect() {}

                  @Override
                  public InputStream getInputStream() {
                    return new ByteArrayInputStream(defaults.getBytes(UTF_8));
                  }
                };
              }
            });
    URLClassLoader files =
        new URLClassLoader(new URL[0], null) {
          @Override
          public @Nullable URL findResource(String name) {
            return name.equals("defaults.yaml") && !defaults.isEmpty() ? file : null;
          }
        };
    return new Code(MemoryPlugin.class.getClassLoader(), files, extensions);
  }
}
