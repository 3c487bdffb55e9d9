package dev.tactus.core.author;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds a jar as the project's pom would shade it. Of two files with a name, the first wins. */
final class Bundle {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/(MANIFEST\\.MF|[^/]+\\.(SF|DSA|RSA|EC))|(.*/)?(module-info\\.class|\\.#.*)|.*~");

  /** With a fixed time the same files give the same jar, so the node needn't reload. */
  private static final LocalDateTime TIME = LocalDateTime.of(2026, 1, 1, 0, 0);

  private final Manifest manifest = new Manifest();
  private final SortedMap<String, byte[]> files = new TreeMap<>();

  Bundle(Map<String, String> manifestEntries) {
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifestEntries.forEach(manifest.getMainAttributes()::putValue);
  }

  void addFolder(Path folder) throws IOException {
    for (Map.Entry<String, Path> file : FileTrees.files(folder).entrySet()) {
      String name = file.getKey();
      if (name.startsWith("META-INF/services/")) {
        files.merge(name, Files.readAllBytes(file.getValue()), Bundle::joinLines);
      } else if (!LEFT_OUT.matcher(name).matches()) {
        files.putIfAbsent(name, Files.readAllBytes(file.getValue()));
      }
    }
  }

  void addJar(Path library) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(library)) {
      addFolder(jar.getPath("/"));
    }
  }

  private static byte[] joinLines(byte[] first, byte[] second) {
    ByteArrayOutputStream both = new ByteArrayOutputStream();
    both.writeBytes(first);
    both.write('\n');
    both.writeBytes(second);
    return both.toByteArray();
  }

  void writeTo(Path jar) throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      zip.setLevel(Deflater.BEST_SPEED);
      zip.putNextEntry(entry(JarFile.MANIFEST_NAME));
      manifest.write(zip);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(entry(file.getKey()));
        zip.write(file.getValue());
      }
    }
  }

  private static ZipEntry entry(String name) {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(TIME);
    return entry;
  }
}
