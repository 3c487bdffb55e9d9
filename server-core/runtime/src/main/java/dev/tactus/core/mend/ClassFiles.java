package dev.tactus.core.mend;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads class files, and keeps their jars open until it is closed. Safe on any thread. */
final class ClassFiles implements Closeable {
  /** A class's bytes, the jar or folder that it came from, and that jar's manifest. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record ClassFile(byte[] bytes, URL root, @Nullable Manifest manifest) {}

  private static final String SUFFIX = ".class";

  private final Map<String, JarFile> jars = new HashMap<>();
  private boolean isClosed;

  /** Reads what a class loader has found under {@code path}. */
  ClassFile read(URL found, String path) throws IOException {
    if (!(found.openConnection() instanceof JarURLConnection inJar)) {
      try (InputStream content = found.openStream()) {
        String up = "./" + "../".repeat(path.split("/", -1).length - 1);
        return new ClassFile(content.readAllBytes(), uriOf(found).resolve(up).toURL(), null);
      }
    }
    JarFile jar = jarAt(inJar.getJarFileURL());
    return new ClassFile(
        bytesOf(jar, jar.getJarEntry(inJar.getEntryName())),
        inJar.getJarFileURL(),
        jar.getManifest());
  }

  /** The classes in these jars and folders whose internal names are wanted. */
  List<byte[]> under(List<URL> roots, Predicate<String> isWanted) throws IOException {
    Predicate<String> isClass = path -> path.endsWith(SUFFIX) && isWanted.test(path);
    List<byte[]> classes = new ArrayList<>();
    for (URL root : roots) {
      Path folder = Path.of(uriOf(root));
      if (Files.isDirectory(folder)) {
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted().toList()) {
            if (isClass.test(folder.relativize(file).toString().replace(File.separatorChar, '/'))) {
              classes.add(Files.readAllBytes(file));
            }
          }
        }
      } else {
        JarFile jar = jarAt(root);
        for (JarEntry entry : Collections.list(jar.entries())) {
          if (isClass.test(entry.getName())) {
            classes.add(bytesOf(jar, entry));
          }
        }
      }
    }
    return classes;
  }

  private static byte[] bytesOf(JarFile jar, JarEntry entry) throws IOException {
    try (InputStream content = jar.getInputStream(entry)) {
      return content.readNBytes(Math.toIntExact(entry.getSize()));
    }
  }

  private synchronized JarFile jarAt(URL url) throws IOException {
    if (isClosed) {
      throw new IOException("its plugin has been unloaded");
    }
    JarFile jar = jars.get(url.toString());
    if (jar == null) {
      jar = new JarFile(new File(uriOf(url)), false);
      jars.put(url.toString(), jar);
    }
    return jar;
  }

  private static URI uriOf(URL url) {
    return URI.create(url.toString());
  }

  @Override
  public synchronized void close() throws IOException {
    isClosed = true;
    for (JarFile jar : jars.values()) {
      jar.close();
    }
  }
}
