package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tactus.core.value.RecordFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDescriptor;
import org.pf4j.processor.ExtensionStorage;

/** A jar in a plugins folder. */
final class PluginJar implements PluginSource {
  private static final Pattern ID = Pattern.compile("\\w[\\w.-]*");
  private static final String EXTENSION_INDEX = "META-INF/extensions.idx";

  private final Path file;
  private final BuildFolder builds;
  private final PluginDescriptor descriptor;
  private final boolean onByDefault;

  private final Reload reload;
  private final boolean isMended;
  private volatile String hash = "";
  private @Nullable Code resident;

  PluginJar(Path file, BuildFolder builds) throws IOException {
    this(file, builds, RecordFormat.CURRENT);
  }

  private PluginJar(Path file, BuildFolder builds, RecordFormat format) throws IOException {
    this.file = file;
    this.builds = builds;
    this.descriptor = describe(file);
    try (JarFile jar = new JarFile(file.toFile())) {
      this.reload =
          reloadOf(
              requireNonNullElse(
                  jar.getManifest().getMainAttributes().getValue("Plugin-Reload"), ""));
      this.isMended =
          format != RecordFormat.V1
              && !"false".equals(jar.getManifest().getMainAttributes().getValue("Plugin-Mend"));
      JarEntry defaults = jar.getJarEntry("defaults.yaml");
      this.onByDefault =
          defaults == null || PluginSettings.isOnByDefault(jar.getInputStream(defaults));
    }
  }

  private static Reload reloadOf(String word) {
    return switch (word.strip()) {
      case "", "full" -> Reload.FULL;
      case "same-classes" -> Reload.SAME_CLASSES;
      case "restart" -> Reload.RESTART;
      default ->
          throw new PluginFault(
              "its Plugin-Reload must be full, same-classes or restart, not " + word);
    };
  }

  private static PluginDescriptor describe(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      if (jar.getManifest() == null) {
        throw new PluginFault("it has no manifest");
      }
    } catch (ZipException broken) {
      throw new PluginFault("it is not a whole jar (" + broken.getMessage() + ")");
    }
    PluginDescriptor descriptor = new ManifestPluginDescriptorFinder().find(file);
    if (descriptor.getPluginId() == null || descriptor.getVersion() == null) {
      throw new PluginFault("its manifest needs a Plugin-Id and a Plugin-Version");
    }
    if (!ID.matcher(descriptor.getPluginId()).matches()) {
      throw new PluginFault("its Plugin-Id may have only letters, digits, '_', '.' and '-'");
    }
    return descriptor;
  }

  @Override
  public String origin() {
    return file.toString();
  }

  @Override
  public PluginDescriptor descriptor() {
    return descriptor;
  }

  @Override
  public String hash() {
    return hash;
  }

  @Override
  public Reload reload() {
    return reload;
  }

  @Override
  public PluginSource under(RecordFormat format) throws IOException {
    return format == RecordFormat.CURRENT ? this : new PluginJar(loadable(), builds, format);
  }

  /** Loads from a copy, because overwriting a loaded jar breaks its classes. */
  @Override
  public String pin() throws IOException {
    if (hash.isEmpty() || !Files.exists(loadable())) {
      hash = builds.keep(Files.readAllBytes(file), BuildFolder.JAR);
    }
    return hash;
  }

  private Path loadable() {
    return builds.copyOr(file, hash, BuildFolder.JAR);
  }

  @Override
  public Code open(List<ClassLoader> dependencies) throws IOException, ClassNotFoundException {
    pin();
    if (reload != Reload.SAME_CLASSES) {
      return load(dependencies);
    }
    if (resident == null) {
      resident = load(dependencies);
    }
    return new Code(
        resident.classes(),
        new URLClassLoader(resident.files().getURLs(), null),
        resident.extensions());
  }

  private Code load(List<ClassLoader> dependencies) throws IOException, ClassNotFoundException {
    GenerationLoader loader =
        new GenerationLoader(descriptor.getPluginId(), loadable(), dependencies);
    try {
      Set<String> names = extensionNames(loader);
      if (isMended) {
        loader.mend(List.of(loader.getURLs()), names);
      }
      List<Class<?>> extensions = new ArrayList<>();
      for (String name : names) {
        extensions.add(loader.loadClass(name));
      }
      List<String> present = dependencies.stream().map(ClassLoader::getName).toList();
      extensions.removeIf(type -> !present.containsAll(pluginsNeededBy(type)));
      extensions.sort(Comparator.comparingInt(PluginJar::ordinalOf));
      return new Code(loader, loader, List.copyOf(extensions));
    } catch (IOException | ClassNotFoundException | LinkageError unloadable) {
      loader.close();
      throw unloadable;
    }
  }

  static List<String> pluginsNeededBy(Class<?> type) {
    Extension mark = type.getAnnotation(Extension.class);
    return mark == null ? List.of() : List.of(mark.plugins());
  }

  private static int ordinalOf(Class<?> type) {
    Extension mark = type.getAnnotation(Extension.class);
    return mark == null ? 0 : mark.ordinal();
  }

  private Set<String> extensionNames(URLClassLoader loader) throws IOException {
    Set<String> names = new TreeSet<>();
    try (InputStream index = Generation.openFile(loader, EXTENSION_INDEX)) {
      if (index != null) {
        ExtensionStorage.read(new InputStreamReader(index, UTF_8), names);
      }
    }
    if (names.isEmpty()
        && loader.findResource("web/") == null
        && descriptor.getPluginClass().equals("org.pf4j.Plugin")) {
      Plugins.LOG.warn(
          "{} has no extensions; if it should, compile it with annotation processing (-proc:full)",
          file);
    }
    return names;
  }

  @Override
  public boolean isOnByDefault() {
    return onByDefault;
  }
}
