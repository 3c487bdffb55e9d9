package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.core.io.DurableFiles;
import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.pf4j.util.FileUtils;

/** {@code <data_dir>/builds}: the jars and assets that matches run on, each named by its hash. */
public final class BuildFolder {
  public static final String JAR = ".jar";
  public static final String ASSET = ".asset";

  private static final Pattern KEPT = Pattern.compile("[0-9a-f]{64}\\.(jar|asset)");

  private final Path folder;
  private final Path unpacked;
  private final boolean mayWrite;

  public BuildFolder(Installation installation) {
    this.folder = installation.conf().dataDir().resolve("builds");
    this.unpacked = installation.conf().dataDir().resolve("unpacked");
    this.mayWrite = installation.mayWrite();
  }

  /** Stores a copy, unless {@code data_dir} is read-only for this command. Returns the hash. */
  public String keep(byte[] bytes, String suffix) throws IOException {
    String hash = Sha256.hex(bytes);
    Path copy = folder.resolve(hash + suffix);
    if (mayWrite) {
      writeUnlessSame(copy, bytes);
    }
    return hash;
  }

  private static void writeUnlessSame(Path file, byte[] bytes) throws IOException {
    if (!Files.isReadable(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
      DurableFiles.replace(file, bytes);
    }
  }

  /**
   * Makes a file of a part of the build with this hash, for a class loader. It goes when the build
   * does, or with the process if {@code data_dir} is read-only.
   */
  Path unpack(String hash, String name, byte[] bytes) throws IOException {
    if (!mayWrite) {
      Path temporary = Files.createTempFile("tactus-", JAR);
      temporary.toFile().deleteOnExit();
      return Files.write(temporary, bytes);
    }
    Path file = unpacked.resolve(hash).resolve(URLEncoder.encode(name, UTF_8));
    writeUnlessSame(file, bytes);
    return file;
  }

  /** Deletes one of the files of {@link #list}, and what was unpacked from it. */
  void delete(String hash, Path file) throws IOException {
    if (Files.exists(unpacked.resolve(hash))) {
      FileUtils.delete(unpacked.resolve(hash));
    }
    Files.deleteIfExists(file);
  }

  /** Where {@link #keep} has put it, or {@code original} if it kept nothing. */
  Path copyOr(Path original, String hash, String suffix) {
    return mayWrite ? folder.resolve(hash + suffix) : original;
  }

  public boolean has(String hash, String suffix) {
    return KEPT.matcher(hash + suffix).matches() && Files.exists(folder.resolve(hash + suffix));
  }

  /** Its size without reading it, or 0 if it isn't here. */
  public long sizeOf(String hash, String suffix) throws IOException {
    return has(hash, suffix) ? Files.size(folder.resolve(hash + suffix)) : 0;
  }

  /** The file with this hash, if it is intact. The hash is from a record, so isn't trusted. */
  public Optional<Path> find(String hash, String suffix) throws IOException {
    if (!KEPT.matcher(hash + suffix).matches()) {
      return Optional.empty();
    }
    Path file = folder.resolve(hash + suffix);
    return Files.exists(file) && Sha256.hex(Files.readAllBytes(file)).equals(hash)
        ? Optional.of(file)
        : Optional.empty();
  }

  /** The files that are here, by their hashes. */
  Map<String, Path> list() throws IOException {
    Map<String, Path> kept = new HashMap<>();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        files
            .filter(file -> KEPT.matcher(file.getFileName().toString()).matches())
            .forEach(file -> kept.put(file.getFileName().toString().split("\\.", 2)[0], file));
      }
    }
    return kept;
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
