package dev.tactus.core.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last valid jar at each path in the conf's folders. Used by one thread at a time. */
final class JarFolders {
  private static final Pattern JAR = Pattern.compile("(?i)[^.].*\\.jar");

  /** How long an invalid jar is assumed to be still being written. */
  private static final Duration WRITE_WAIT = Duration.ofMinutes(1);

  /** {@code jar} is the last valid one. {@code fault} is empty if that is the current file. */
  private record Seen(long stamp, @Nullable PluginSource jar, String fault) {}

  private final Installation installation;
  private final BuildFolder builds;
  private final Rollbacks rollbacks;
  private Map<Path, Seen> seen = Map.of();

  JarFolders(Installation installation, Rollbacks rollbacks) {
    this.installation = installation;
    this.builds = new BuildFolder(installation);
    this.rollbacks = rollbacks;
  }

  /** The jars' paths, by precedence. {@code unreadable} gets each folder that can't be read. */
  List<Path> list(Consumer<Path> unreadable) {
    List<Path> jars = new ArrayList<>();
    for (Path folder : new LinkedHashSet<>(installation.conf().pluginsDir())) {
      try (Stream<Path> files = Files.list(folder)) {
        files
            .filter(file -> JAR.matcher(file.getFileName().toString()).matches())
            .sorted()
            .forEach(jars::add);
      } catch (IOException | UncheckedIOException failure) {
        unreadable.accept(folder);
      }
    }
    return jars;
  }

  /** Reads the jars that have changed, and tells {@code onFault} of each invalid one. */
  void scan(List<Path> jars, BiConsumer<Path, String> onFault) {
    Map<Path, Seen> now = new LinkedHashMap<>();
    for (Path file : jars) {
      long stamp = FileStamp.of(file);
      Seen before = seen.get(file);
      try {
        now.put(
            file,
            before != null && before.stamp() == stamp
                ? before
                : new Seen(stamp, new PluginJar(file, builds), ""));
      } catch (IOException | RuntimeException unusable) {
        String fault =
            unusable instanceof PluginFault
                ? String.valueOf(unusable.getMessage())
                : unusable.toString();
        now.put(file, new Seen(stamp, before == null ? null : before.jar(), fault));
        onFault.accept(file, fault);
      }
    }
    seen = now;
  }

  /** Whether a jar seems half written. It may be a plugin that now appears to be missing. */
  boolean isBeingWritten() {
    long since = System.currentTimeMillis() - WRITE_WAIT.toMillis();
    return seen.entrySet().stream()
        .anyMatch(
            jar ->
                !jar.getValue().fault().isEmpty() && jar.getKey().toFile().lastModified() > since);
  }

  /** Names the folders and jars that can't be read, which may hold a plugin that seems missing. */
  Optional<String> unreadable() {
    List<Path> paths = new ArrayList<>();
    list(paths::add).stream()
        .filter(file -> !seen.containsKey(file) || seen.get(file).jar() == null)
        .forEach(paths::add);
    return paths.stream().map(Path::toString).reduce((some, next) -> some + ", " + next);
  }

  /** The plugins by id. Of two with one id the first is kept, and the other is reported. */
  Map<String, PluginSource> jars(BiConsumer<Path, String> onFault) {
    Map<String, PluginSource> jars = new LinkedHashMap<>();
    seen.forEach(
        (file, found) -> {
          PluginSource jar = found.jar();
          PluginSource first =
              jar == null ? null : jars.putIfAbsent(jar.descriptor().getPluginId(), jar);
          if (first != null) {
            onFault.accept(
                file,
                "it repeats the id " + first.descriptor().getPluginId() + " of " + first.origin());
          }
        });
    return jars;
  }

  /** As {@link #jars}, with an older build in place of each that has been rolled back. */
  Map<String, PluginSource> sources(BiConsumer<Path, String> onFault) {
    Map<String, PluginSource> sources = jars(onFault);
    sources.replaceAll((id, jar) -> rollbacks.standInFor(jar));
    return sources;
  }
}
