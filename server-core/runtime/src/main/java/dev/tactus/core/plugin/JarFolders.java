package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The last valid plugin at each path in the conf's folders: a jar, a zip or a folder. Here each is
 * called a jar. Changed by one thread at a time.
 */
final class JarFolders {
  private static final Pattern JAR = Pattern.compile("(?i).*\\.jar");

  /** How long an invalid jar is assumed to be still being written. */
  private static final Duration WRITE_WAIT = Duration.ofMinutes(1);

  /** {@code jar} is the last valid one. {@code fault} is empty if that is the current file. */
  private record Seen(long stamp, @Nullable PluginSource jar, String fault) {}

  private final Installation installation;
  private final BuildFolder builds;
  private final Rollbacks rollbacks;
  private final Set<String> logged = new HashSet<>();
  private Map<Path, Seen> seen = Map.of();
  private @Nullable Path preferred;
  private volatile Map<String, PluginSource> chosen = Map.of();
  private volatile Map<String, Rollbacks.Rollback> rolledBack = Map.of();
  private volatile PluginLists lists = PluginLists.NONE;

  JarFolders(Installation installation, Rollbacks rollbacks) {
    this.installation = installation;
    this.builds = new BuildFolder(installation);
    this.rollbacks = rollbacks;
  }

  /** The plugins of this folder are used whatever the versions of their other jars. */
  void prefer(Path folder) {
    preferred = folder;
  }

  /** The jars' paths. {@code unreadable} gets each folder that can't be read. */
  List<Path> list(Consumer<Path> unreadable) {
    List<Path> jars = new ArrayList<>();
    for (Path folder : new LinkedHashSet<>(installation.conf().pluginsDir())) {
      try (Stream<Path> files = Files.list(folder)) {
        files.filter(JarFolders::isPlugin).sorted().forEach(jars::add);
      } catch (IOException | UncheckedIOException failure) {
        unreadable.accept(folder);
      }
    }
    return jars;
  }

  private static boolean isPlugin(Path path) {
    String name = path.getFileName().toString();
    // PF4J's own manager unpacks a zip into a folder of the same name.
    return !EditorFiles.isName(name)
        && (JAR.matcher(name).matches() || PluginLayout.is(path))
        && !(Files.isDirectory(path) && Files.isRegularFile(path.resolveSibling(name + ".zip")));
  }

  /** The jars, and the lists that turn them on and off. */
  List<Path> files() {
    List<Path> files = list(unreadable -> {});
    files.addAll(PluginLists.filesIn(installation.conf().pluginsDir()));
    return files;
  }

  /** Throws a {@code ConfException}, and keeps the last lists, if one has a mistake. */
  void readLists() {
    PluginLists before = lists;
    lists = PluginLists.read(installation.conf().pluginsDir());
    if (!lists.equals(before)) {
      lists
          .ids()
          .forEach(
              (file, ids) ->
                  ids.stream()
                      .filter(id -> !chosen.containsKey(id))
                      .forEach(
                          id ->
                              Plugins.LOG.warn(
                                  "{} names {}, but no plugin has that id", file, id)));
    }
  }

  /** The list that turns this plugin off, if any does. */
  Optional<Path> listDisabling(String id) {
    return lists.disabling(id, Optional.ofNullable(chosen.get(id)).map(JarFolders::folderOf));
  }

  private static Path folderOf(PluginSource jar) {
    return requireNonNull(Path.of(jar.origin()).getParent());
  }

  boolean isListedAsEnabled(String id) {
    return lists.enables(id);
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
    choose();
  }

  private void choose() {
    Map<String, List<PluginSource>> byId = new LinkedHashMap<>();
    seen.values().stream()
        .map(Seen::jar)
        .filter(Objects::nonNull)
        .forEach(
            jar ->
                byId.computeIfAbsent(jar.descriptor().getPluginId(), first -> new ArrayList<>())
                    .add(jar));
    Map<String, PluginSource> highest = new LinkedHashMap<>();
    List<String> notices = new ArrayList<>();
    byId.forEach(
        (id, jars) ->
            highest.put(
                id,
                jars.stream()
                    .filter(jar -> folderOf(jar).equals(preferred))
                    .findFirst()
                    .orElseGet(() -> PluginVersions.highest(jars, notices::add))));
    chosen = highest;
    logged.retainAll(notices);
    notices.stream().filter(logged::add).forEach(Plugins.LOG::warn);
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

  /** The plugin's jar with the highest version. */
  @Nullable PluginSource jar(String id) {
    return chosen.get(id);
  }

  /** The plugins by id, with an older build in place of each that has been rolled back. */
  Map<String, PluginSource> sources(Installation now) {
    Map<String, PluginSource> sources = new LinkedHashMap<>(chosen);
    Map<String, Rollbacks.Rollback> inForce = new HashMap<>();
    chosen.forEach((id, jar) -> inForce.put(id, rollbacks.of(jar, now)));
    rolledBack = inForce;
    sources.replaceAll((id, jar) -> rollbacks.standInFor(jar, rollbackOf(id)));
    return sources;
  }

  /** What was rolled back at the last call of {@link #sources}. */
  Rollbacks.Rollback rollbackOf(String id) {
    return rolledBack.getOrDefault(id, Rollbacks.Rollback.NONE);
  }
}
