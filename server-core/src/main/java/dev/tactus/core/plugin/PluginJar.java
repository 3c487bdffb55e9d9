package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDescriptor;
import org.pf4j.processor.ExtensionStorage;

/** A jar in a plugins folder. */
final class PluginJar implements PluginSource {
  private static final Pattern ID = Pattern.compile("\\w[\\w.-]*");
  private static final String EXTENSION_INDEX = "META-INF/extensions.idx";

  private final Path file;
  private final @Nullable Path builds;
  private final PluginDescriptor descriptor;

  /** With no {@code builds} folder, the jar is loaded where it is. */
  PluginJar(Path file, @Nullable Path builds) throws IOException {
    this.file = file;
    this.builds = builds;
    this.descriptor = describe(file);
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
  public Code open(List<ClassLoader> dependencies) throws IOException, ClassNotFoundException {
    Path loadable = builds == null ? file : keepCopy(builds);
    GenerationLoader loader =
        new GenerationLoader(descriptor.getPluginId(), loadable, dependencies);
    try {
      List<Object> extensions = new ArrayList<>();
      for (String name : extensionNames(loader)) {
        extensions.add(loader.loadClass(name));
      }
      return new Code(loader, loader, extensions);
    } catch (IOException | ClassNotFoundException | LinkageError unloadable) {
      loader.close();
      throw unloadable;
    }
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

  /** A jar that is overwritten while loaded breaks its classes, so a private copy is loaded. */
  private Path keepCopy(Path folder) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Path copy = folder.resolve(Sha256.hex(bytes) + ".jar");
    if (Files.notExists(copy) || !Arrays.equals(Files.readAllBytes(copy), bytes)) {
      Path partial = Files.createDirectories(folder).resolve("partial");
      Files.move(Files.write(partial, bytes), copy, StandardCopyOption.ATOMIC_MOVE);
    }
    return copy;
  }
}
