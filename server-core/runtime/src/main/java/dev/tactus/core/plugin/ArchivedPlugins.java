package dev.tactus.core.plugin;

import dev.tactus.core.service.Failures;
import dev.tactus.core.value.RecordFormat;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Loads builds that the node no longer runs, for records that name them. Not thread-safe. */
public final class ArchivedPlugins implements AutoCloseable {
  private record Wanted(List<PluginBuild> lineage, RecordFormat format) {}

  private final Plugins plugins;
  private final Installation installation;
  private final BuildFolder folder;
  private final Declarations declarations;
  private final Map<String, PluginSource> standIns = new HashMap<>();
  private final Map<Wanted, Generation> generations = new HashMap<>();

  public ArchivedPlugins(Plugins plugins, Declarations declarations) {
    Installation live = plugins.installation;
    this.plugins = plugins;
    // It gets a separate registry, or an old build's meters would replace the running build's.
    this.installation =
        new Installation(live.home(), live.conf(), new SimpleMeterRegistry(), false);
    this.folder = new BuildFolder(installation);
    this.declarations = declarations;
  }

  /** Uses this code instead of whichever build of its plugin a record names. */
  public void standIn(PluginSource source) {
    standIns.put(source.descriptor().getPluginId(), source);
  }

  public void standIn(Path jar) throws IOException {
    try {
      standIn(new PluginJar(jar, folder));
    } catch (PluginFault | IOException unusable) {
      throw new IOException(jar + " is no plugin: " + unusable.getMessage(), unusable);
    }
  }

  /** The ids of the plugins whose recorded builds are being substituted. */
  public Set<String> standIns() {
    return standIns.keySet();
  }

  /** Loads the last plugin of {@code lineage} without starting it. The others supply classes. */
  public Generation load(List<PluginBuild> lineage, RecordFormat format) throws IOException {
    Wanted wanted = new Wanted(lineage, format);
    Generation known = generations.get(wanted);
    if (known != null) {
      return known;
    }
    List<PluginSource.Code> opened = new ArrayList<>();
    Map<String, ClassLoader> loaders = new HashMap<>();
    PluginBuild own = lineage.get(lineage.size() - 1);
    PluginSource source = sourceOf(own).under(format);
    Runnable undo = () -> close(opened);
    try {
      for (PluginBuild dependency : lineage.subList(0, lineage.size() - 1)) {
        loaders.put(
            dependency.id(), open(sourceOf(dependency).under(format), loaders, opened).classes());
      }
      Generation plugin =
          new Generation(
              source,
              open(source, loaders, opened),
              installation,
              new SharedPlatform(plugins),
              List.of(),
              own.settings(),
              new PluginFiles(folder, Map.of(), new ConcurrentHashMap<>()));
      plugin.onClose(() -> close(opened.subList(0, opened.size() - 1)));
      undo = plugin::unload;
      plugin.declare(declarations);
      generations.put(wanted, plugin);
      return plugin;
    } catch (Exception | LinkageError failure) {
      undo.run();
      throw new IOException(
          "its build of " + own.id() + " can't load: " + Failures.unwrap(failure).getMessage(),
          failure);
    }
  }

  private static PluginSource.Code open(
      PluginSource source, Map<String, ClassLoader> loaders, List<PluginSource.Code> opened)
      throws IOException, ClassNotFoundException {
    PluginSource.Code code =
        source.open(
            source.descriptor().getDependencies().stream()
                .flatMap(wanted -> Stream.ofNullable(loaders.get(wanted.getPluginId())))
                .toList());
    opened.add(code);
    return code;
  }

  private static void close(List<PluginSource.Code> opened) {
    for (PluginSource.Code code : opened) {
      try {
        code.files().close();
      } catch (IOException failure) {
        Plugins.LOG.warn("The jar of an old build can't be closed: {}", failure.toString());
      }
    }
  }

  private PluginSource sourceOf(PluginBuild recorded) throws IOException {
    PluginSource standIn = standIns.get(recorded.id());
    if (standIn != null) {
      return standIn;
    }
    Optional<Path> kept = folder.find(recorded.hash(), BuildFolder.JAR);
    if (kept.isPresent()) {
      return new PluginJar(kept.get(), folder);
    }
    return plugins.all().stream()
        .filter(plugin -> plugin.id().equals(recorded.id()))
        .map(Generation::source)
        .filter(source -> source.hash().equals(recorded.hash()))
        .findAny()
        .orElseThrow(
            () ->
                new IOException(
                    "its build of %s, %s.jar, is not in %s"
                        .formatted(recorded.id(), recorded.hash(), folder)));
  }

  public List<Generation> loaded() {
    return List.copyOf(generations.values());
  }

  /** Leaves it to the caller to close this generation. */
  public void forget(Generation plugin) {
    generations.values().remove(plugin);
  }

  @Override
  public void close() {
    generations.values().forEach(Generation::close);
  }
}
