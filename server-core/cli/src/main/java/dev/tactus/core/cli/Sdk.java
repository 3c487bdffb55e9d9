package dev.tactus.core.cli;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import dev.tactus.api.PluginContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;
import org.slf4j.Logger;

/** Where the jars that a plugin's author needs are, in a built checkout and in a package. */
public record Sdk(Path home) {
  private static final List<String> PLUGINS_OF_THE_KIT =
      List.of("auth", "codec-json", "store-sqlite", "recorder");

  /** What a plugin compiles against: plugin-api first, and then the libraries that it shares. */
  public List<Path> api() {
    return Stream.of(
            PluginContext.class,
            ExtensionPoint.class,
            Logger.class,
            Nullable.class,
            Message.class,
            ObjectMapper.class,
            JsonParser.class,
            JsonProperty.class)
        .map(Sdk::jarOf)
        .toList();
  }

  public Path apiSources() {
    return outputOf("plugin-api", "sdk").resolve("plugin-api-sources.jar");
  }

  public Path testKitSources() {
    return outputOf("testing/plugin-testkit", "sdk").resolve("plugin-testkit-sources.jar");
  }

  /** The test kit first, and then all that it needs, {@link #api} included. JUnit is not here. */
  public List<Path> testKit() throws IOException {
    Path kit = outputOf("testing/plugin-testkit", "sdk");
    Path core = outputOf("server-core/cli", "core");
    List<Path> jars = new ArrayList<>();
    jars.add(kit.resolve("plugin-testkit.jar"));
    jars.addAll(jarsIn(kit.resolve("lib")));
    jars.add(core.resolve("server-core.jar"));
    jars.addAll(jarsIn(core.resolve("lib")));
    PLUGINS_OF_THE_KIT.forEach(id -> jars.add(home.resolve("plugins-dist/" + id + ".jar")));
    return jars;
  }

  private Path outputOf(String module, String folderInPackage) {
    Path sources = home.resolve(module);
    return Files.isDirectory(sources) ? sources.resolve("target") : home.resolve(folderInPackage);
  }

  private static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> jars = Files.list(folder)) {
      return jars.sorted().toList();
    }
  }

  private static Path jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
