package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds a plugin's jar as a third party does: javac, against what {@code classpath} prints. */
final class PluginJars {
  private static final Pattern TYPE_NAME =
      Pattern.compile(
          "(?m)^(?:@\\S+ )?(?:public |final |abstract )*(?:class|interface|record|enum) (\\w+)");

  /** Asked for once, since it takes a process. */
  private static final String API_CLASS_PATH = askForClassPath();

  private final String id;
  private final Manifest manifest = new Manifest();
  private final List<String> sources = new ArrayList<>();
  private final Map<String, String> files = new LinkedHashMap<>();
  private final StringJoiner classPath = new StringJoiner(File.pathSeparator).add(API_CLASS_PATH);

  private PluginJars(String id) {
    this.id = id;
  }

  /** A plugin of version 1.0.0, with nothing in it yet. */
  static PluginJars plugin(String id) {
    return new PluginJars(id)
        .manifest(Attributes.Name.MANIFEST_VERSION.toString(), "1.0")
        .manifest("Plugin-Id", id)
        .manifest("Plugin-Version", "1.0.0");
  }

  PluginJars manifest(String key, String value) {
    manifest.getMainAttributes().putValue(key, value);
    return this;
  }

  /** For a room that reads files, to learn from the test when it should misbehave. */
  PluginJars unmended() {
    return manifest("Plugin-Mend", "false");
  }

  /** Adds the text of one Java file. */
  PluginJars source(String java) {
    sources.add(java);
    return this;
  }

  /** Adds a Java file from {@code src/test/resources/plugins}. */
  PluginJars resource(String name) throws IOException {
    try (InputStream java = PluginJars.class.getResourceAsStream("/plugins/" + name)) {
      return source(new String(requireNonNull(java, name).readAllBytes(), UTF_8));
    }
  }

  /** Adds a file, such as {@code defaults.yaml}. */
  PluginJars file(String name, String text) {
    files.put(name, text);
    return this;
  }

  /** Compiles against another plugin too, without packing it. */
  PluginJars against(Path jar) {
    classPath.add(jar.toString());
    return this;
  }

  /** Writes {@code <id>.jar} into the folder. */
  Path writeTo(Path folder) throws IOException {
    return writeAs(folder.resolve(id + ".jar"));
  }

  Path writeAs(Path jar) throws IOException {
    Path work = Files.createTempDirectory(scratch(), id);
    Path classes = Files.createDirectory(work.resolve("classes"));
    if (!sources.isEmpty()) {
      compile(work, classes);
    }
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        Stream<Path> compiled = Files.walk(classes)) {
      for (Path file : compiled.filter(Files::isRegularFile).toList()) {
        String name = classes.relativize(file).toString();
        out.putNextEntry(new JarEntry(name.replace(File.separatorChar, '/')));
        Files.copy(file, out);
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new JarEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return jar;
  }

  private void compile(Path work, Path classes) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-encoding", "UTF-8"));
    arguments.addAll(List.of("-processor", "org.pf4j.processor.ExtensionAnnotationProcessor"));
    arguments.addAll(List.of("-cp", classPath.toString(), "-d", classes.toString()));
    for (String source : sources) {
      Matcher type = TYPE_NAME.matcher(source);
      assertThat(type.find()).as("a top-level type in%n%s", source).isTrue();
      arguments.add(Files.writeString(work.resolve(type.group(1) + ".java"), source).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as("javac said:%n%s", messages.toString(UTF_8)).isZero();
  }

  private static Path scratch() throws IOException {
    return Files.createDirectories(
        TactusCommand.HOME.resolve("testing/system-tests/target/plugin-jars"));
  }

  private static String askForClassPath() {
    try {
      return TactusCommand.run(scratch(), "classpath").out().strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
