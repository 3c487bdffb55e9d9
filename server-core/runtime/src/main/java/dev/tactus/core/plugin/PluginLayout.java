package dev.tactus.core.plugin;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A plugin in PF4J's zip or folder layout: {@code plugin.properties}, {@code classes/} and {@code
 * lib/}. It is turned into one jar, whose bytes depend only on the files' names and contents, so
 * that one hash names the build on every node.
 */
final class PluginLayout {
  static final String PROPERTIES = "plugin.properties";

  /** Where the jar has the libraries. They stay whole, since their resources' names may clash. */
  static final String LIBRARIES = "META-INF/tactus/lib/";

  private static final int LIMIT_BYTES = 256 << 20;
  private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** The jar's entries, without its manifest. */
  private final SortedMap<String, byte[]> entries = new TreeMap<>();

  private final Map<String, byte[]> descriptors = new HashMap<>();
  private final Manifest manifest = new Manifest();
  private long size;

  static boolean is(Path path) {
    return Files.isDirectory(path)
        ? Stream.of(PROPERTIES, "classes", "lib").map(path::resolve).anyMatch(Files::exists)
        : path.toString().toLowerCase(Locale.ROOT).endsWith(".zip");
  }

  PluginLayout(Path path) throws IOException {

    if (Files.isDirectory(path)) {
      try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : tree.filter(Files::isRegularFile).toList()) {
          add(
              path.relativize(file).toString(),
              new Content(Files.size(file), () -> Files.newInputStream(file)));
        }
      }
    } else {
      try (ZipFile zip = new ZipFile(path.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          add(entry.getName(), new Content(entry.getSize(), () -> zip.getInputStream(entry)));
        }
      } catch (ZipException broken) {
        throw new PluginFault("it is not a whole zip (" + broken.getMessage() + ")");
      }
    }
    describe(descriptors.get(JarFile.MANIFEST_NAME), descriptors.get(PROPERTIES));
  }

  private record Content(long size, Opener opener) {}

  private interface Opener {
    InputStream open() throws IOException;
  }

  private void add(String path, Content content) throws IOException {
    // Some Windows tools write zips with backslashes.
    String name = path.replace('\\', '/');
    if (name.endsWith("/") || Stream.of(name.split("/")).anyMatch(EditorFiles::isName)) {
      return;
    }
    if (name.equals(PROPERTIES)) {
      descriptors.put(PROPERTIES, read(content));
    } else if (name.replaceFirst("^classes/", "").equals(JarFile.MANIFEST_NAME)) {
      descriptors.put(JarFile.MANIFEST_NAME, read(content));
    } else if (name.startsWith("classes/")) {
      put(name.substring("classes/".length()), read(content));
    } else if (name.matches("lib/.*\\.(?i)jar")) {
      put(LIBRARIES + name.substring("lib/".length()), read(content));
    }
  }

  private byte[] read(Content content) throws IOException {
    size += content.size();
    if (size > LIMIT_BYTES) {
      throw new PluginFault("its files are over 256 MiB");
    }
    try (InputStream input = content.opener().open()) {
      return input.readNBytes((int) content.size());
    }
  }

  /** Folders get entries too, so that {@code getResource} finds them. */
  private void put(String name, byte[] content) {
    entries.put(name, content);
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      entries.put(name.substring(0, slash + 1), new byte[0]);
    }
  }

  private void describe(byte @Nullable [] ownManifest, byte @Nullable [] properties)
      throws IOException {
    if (ownManifest == null && properties == null) {
      throw new PluginFault("it has no " + PROPERTIES + " at its top, beside classes/ and lib/");
    }

    if (ownManifest != null) {
      manifest.read(new ByteArrayInputStream(ownManifest));
    }
    manifest.getMainAttributes().putIfAbsent(Attributes.Name.MANIFEST_VERSION, "1.0");
    if (properties != null) {
      addProperties(new ByteArrayInputStream(properties), manifest);
    }
  }

  /** Each property has an entry of the manifest: {@code plugin.id} is {@code Plugin-Id}. */
  static void addProperties(InputStream file, Manifest manifest) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(EditorFiles.text(file.readAllBytes())));
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      if (key.matches("plugin\\.\\w+")) {
        manifest
            .getMainAttributes()
            .putValue(
                key.replace('.', '-'), properties.getProperty(key).strip().replaceAll("\\s", " "));
      }
    }
  }

  Manifest manifest() {
    return manifest;
  }

  /** One of the files of {@code classes/}. */
  @Nullable InputStream open(String name) {
    byte[] content = entries.get(name);
    return content == null ? null : new ByteArrayInputStream(content);
  }

  byte[] toJar() throws IOException {
    ByteArrayOutputStream manifestBytes = new ByteArrayOutputStream();
    manifest.write(manifestBytes);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      write(jar, JarFile.MANIFEST_NAME, manifestBytes.toByteArray());
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        write(jar, entry.getKey(), entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** Nothing is compressed, since two versions of zlib may give different bytes. */
  private static void write(ZipOutputStream jar, String name, byte[] content) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(content);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(content.length);
    entry.setCrc(checksum.getValue());
    entry.setTimeLocal(TIME);
    jar.putNextEntry(entry);
    jar.write(content);
  }
}
