package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.tactus.core.value.RecordFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDescriptor;
import org.pf4j.processor.ExtensionStorage;

/** A jar, or a {@linkplain PluginLayout zip or folder} that is made into one when it is pinned. */
final class PluginJar implements PluginSource {
  static final Pattern ID = Pattern.compile("\\w[\\w.-]*");
  private static final String EXTENSION_INDEX = "META-INF/extensions.idx";
  private static final String DEFAULTS = "defaults.yaml";

  static {
    LoaderLeaks.preventCachedJars();
  }

  /** What is read of a plugin without loading it. */
  private record Header(Manifest manifest, boolean isOnByDefault) {
    static Header of(Manifest manifest, @Nullable InputStream defaults) throws IOException {
      return new Header(manifest, defaults == null || PluginSettings.isOnByDefault(defaults));
    }
  }

  /** PF4J's own way in would read the file again. */
  private static final class DescriptorReader extends ManifestPluginDescriptorFinder {
    PluginDescriptor read(Manifest manifest) {
      return createPluginDescriptor(manifest);
    }
  }

  private final Path file;
  private final BuildFolder builds;
  private final PluginDescriptor descriptor;
  private final boolean onByDefault;

  private final Reload reload;
  private final boolean isMended;
  private volatile String hash = "";
  private volatile Path loadable;
  private @Nullable Code resident;

  PluginJar(Path file, BuildFolder builds) throws IOException {
    this(file, builds, RecordFormat.CURRENT);
  }

  private PluginJar(Path file, BuildFolder builds, RecordFormat format) throws IOException {
    this.file = file;
    this.builds = builds;
    this.loadable = file;
    Header header = readHeader(file);
    Attributes entries = header.manifest().getMainAttributes();
    this.descriptor = describe(header.manifest());
    this.reload = reloadOf(requireNonNullElse(entries.getValue("Plugin-Reload"), ""));
    this.isMended = format != RecordFormat.V1 && !"false".equals(entries.getValue("Plugin-Mend"));
    this.onByDefault = header.isOnByDefault();
  }

  private static Header readHeader(Path file) throws IOException {
    if (PluginLayout.is(file)) {
      PluginLayout layout = new PluginLayout(file);
      return Header.of(layout.manifest(), layout.open(DEFAULTS));
    }
    try (JarFile jar = new JarFile(file.toFile())) {
      Manifest manifest = requireNonNullElseGet(jar.getManifest(), Manifest::new);
      JarEntry properties = jar.getJarEntry(PluginLayout.PROPERTIES);
      if (properties != null && manifest.getMainAttributes().getValue("Plugin-Id") == null) {
        PluginLayout.addProperties(jar.getInputStream(properties), manifest);
      }
      JarEntry defaults = jar.getJarEntry(DEFAULTS);
      return Header.of(manifest, defaults == null ? null : jar.getInputStream(defaults));
    } catch (ZipException broken) {
      throw new PluginFault("it is not a whole jar (" + broken.getMessage() + ")");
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

  private static PluginDescriptor describe(Manifest manifest) {
    PluginDescriptor descriptor = new DescriptorReader().read(manifest);
    if (descriptor.getPluginId() == null || descriptor.getVersion() == null) {
      throw new PluginFault(
          "it needs a Plugin-Id and a Plugin-Version in its manifest, or a plugin.id and a plugin.version in a plugin.properties");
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
    return format == RecordFormat.CURRENT ? this : new PluginJar(loadable, builds, format);
  }

  /** Loads from a copy, because overwriting a loaded jar breaks its classes. */
  @Override
  public String pin() throws IOException {
    if (hash.isEmpty() || !Files.exists(loadable)) {
      boolean isLayout = PluginLayout.is(file);
      byte[] jar = isLayout ? new PluginLayout(file).toJar() : Files.readAllBytes(file);
      String kept = builds.keep(jar, BuildFolder.JAR);
      loadable = builds.copyOr(file, kept, BuildFolder.JAR);
      if (isLayout && loadable.equals(file)) {
        loadable = builds.unpack(kept, "classes.jar", jar);
      }
      hash = kept;
    }
    return hash;
  }

  /** The jar, and then the libraries that it got from a layout's {@code lib/}. */
  private List<Path> classPath() throws IOException {
    List<Path> jars = new ArrayList<>(List.of(loadable));
    try (ZipFile jar = new ZipFile(loadable.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().startsWith(PluginLayout.LIBRARIES) && !entry.isDirectory()) {
          String name = entry.getName().substring(PluginLayout.LIBRARIES.length());
          jars.add(builds.unpack(hash, name, jar.getInputStream(entry).readAllBytes()));
        }
      }
    }
    return jars;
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
        new GenerationLoader(descriptor.getPluginId(), classPath(), dependencies);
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
