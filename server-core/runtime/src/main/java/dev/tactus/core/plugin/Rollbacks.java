package dev.tactus.core.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.core.io.DurableFiles;
import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what has been rolled back. A plugin's file, {@code <data_dir>/rollbacks/<id>}, has the
 * hash of its jar, that of the older build, and then a line of JSON for its settings and files.
 * Each of those stays rolled back until it changes itself, or until the jar does.
 */
final class Rollbacks {
  /**
   * What a generation has run on.
   *
   * @param section the digest of the conf's section that its settings came from
   * @param settings that section, with null for each secret
   * @param files as {@link PluginFiles#hashes}
   */
  record Deployment(
      String jar,
      String section,
      String settings,
      Map<String, String> files,
      Set<Path> watched,
      OptionalLong stamp) {
    boolean differsFrom(Deployment other) {
      return !jar.equals(other.jar) || !section.equals(other.section) || !files.equals(other.files);
    }
  }

  /** {@code replaced} is the digest of the conf's section that these stand in for. */
  record OlderSettings(String replaced, String section, String settings) {}

  /** {@code replaced} is the digest of the {@code paths} that these stand in for. */
  record OlderFiles(String replaced, List<String> paths, Map<String, String> hashes) {}

  record Parts(@Nullable OlderSettings settings, @Nullable OlderFiles files) {}

  /** {@code jar} is the hash of the one in the folder, and {@code olderJar} may be the same. */
  record Rollback(String jar, String olderJar, Parts parts) {
    static final Rollback NONE = new Rollback("", "", new Parts(null, null));

    String settings() {
      return parts.settings() == null ? "" : parts.settings().settings();
    }

    Optional<String> section() {
      return Optional.ofNullable(parts.settings()).map(OlderSettings::section);
    }

    Map<String, String> files() {
      return parts.files() == null ? Map.of() : parts.files().hashes();
    }

    /** The names of what is rolled back. */
    List<String> names() {
      List<String> names = new ArrayList<>();
      if (!jar.equals(olderJar)) {
        names.add("jar");
      }
      if (parts.settings() != null) {
        names.add("settings");
      }
      if (parts.files() != null) {
        names.add("files");
      }
      return names;
    }
  }

  private final Path folder;
  private final BuildFolder builds;

  Rollbacks(Installation installation) {
    this.folder = installation.conf().dataDir().resolve("rollbacks");
    this.builds = new BuildFolder(installation);
  }

  /** The digest of a plugin's section of the conf. */
  static String sectionOf(String id, Installation installation) {
    return Sha256.hex(PluginSettings.sectionOf(id, installation.conf()).toString().getBytes(UTF_8));
  }

  /** What is still rolled back, given this jar, the conf and the files as they are now. */
  Rollback of(PluginSource jar, Installation installation) {
    String id = jar.descriptor().getPluginId();
    Path file = folder.resolve(id);
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      if (lines.size() < 2 || !lines.get(0).equals(jar.pin())) {
        return Rollback.NONE;
      }
      Parts parts =
          new ObjectMapper().readValue(lines.size() > 2 ? lines.get(2) : "{}", Parts.class);
      OlderSettings settings = parts.settings();
      OlderFiles files = parts.files();
      return new Rollback(
          lines.get(0),
          lines.get(1),
          new Parts(
              settings != null && settings.replaced().equals(sectionOf(id, installation))
                  ? settings
                  : null,
              files != null && files.replaced().equals(digestOf(files.paths())) ? files : null));
    } catch (IOException unusable) {
      Plugins.LOG.error("{} can't stay rolled back: {}", jar.origin(), unusable.toString());
      return Rollback.NONE;
    }
  }

  private static String digestOf(Collection<String> paths) throws IOException {
    return FileStamp.digestOf(paths.stream().map(Path::of).toList());
  }

  /** The jar itself, unless it has been rolled back. */
  PluginSource standInFor(PluginSource jar, Rollback rollback) {
    String older = rollback.olderJar();
    try {
      return older.equals(rollback.jar())
          ? jar
          : new PluginJar(
              builds
                  .find(older, BuildFolder.JAR)
                  .orElseThrow(() -> new NoSuchFileException(older + BuildFolder.JAR)),
              builds);
    } catch (IOException | PluginFault unusable) {
      Plugins.LOG.error("{} can't stay rolled back: {}", jar.origin(), unusable.toString());
      return jar;
    }
  }

  /** The rollback that leads from {@code running} to {@code target}. */
  Rollback to(Deployment target, Deployment running, PluginSource jar, Installation installation)
      throws IOException {
    String section = sectionOf(jar.descriptor().getPluginId(), installation);
    Set<String> paths = new TreeSet<>();
    target.watched().forEach(path -> paths.add(path.toAbsolutePath().toString()));
    running.watched().forEach(path -> paths.add(path.toAbsolutePath().toString()));
    return new Rollback(
        jar.pin(),
        target.jar(),
        new Parts(
            section.equals(target.section())
                ? null
                : new OlderSettings(section, target.section(), target.settings()),
            target.files().isEmpty()
                    || target.stamp().equals(OptionalLong.of(FileStamp.of(target.watched())))
                ? null
                : new OlderFiles(digestOf(paths), List.copyOf(paths), target.files())));
  }

  void set(String id, Rollback rollback) throws IOException {
    Path file = folder.resolve(id);
    if (rollback.names().isEmpty()) {
      Files.deleteIfExists(file);
    } else {
      String parts = new ObjectMapper().writeValueAsString(rollback.parts());
      DurableFiles.replace(
          file, String.join("\n", rollback.jar(), rollback.olderJar(), parts, "").getBytes(UTF_8));
    }
  }
}
