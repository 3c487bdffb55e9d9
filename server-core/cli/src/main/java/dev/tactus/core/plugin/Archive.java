package dev.tactus.core.plugin;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.service.Failures;
import dev.tactus.spi.ScriptedRoomProvider;
import dev.tactus.spi.record.Journal;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The builds that records name. It loads one that the node no longer runs when it is asked for. */
public final class Archive implements Kinds, AutoCloseable {
  private record Wanted(String kind, Build build) {}

  private final Plugins plugins;
  private final Installation installation;
  private final BuildFolder folder;
  private final Map<String, PluginSource> changed = new HashMap<>();
  private final Map<Wanted, Kind> kinds = new HashMap<>();
  private final Map<List<Build.Plugin>, Generation> generations = new HashMap<>();
  private final List<URLClassLoader> opened = new ArrayList<>();

  private volatile boolean closed;

  public Archive(Plugins plugins) {
    Installation live = plugins.installation;
    this.plugins = plugins;
    // An old build's meters would take the place of the running one's.
    this.installation =
        new Installation(live.home(), live.conf(), new SimpleMeterRegistry(), false);
    this.folder = new BuildFolder(installation);
  }

  /** Has this code stand in for whichever build of its plugin a record names. */
  public synchronized void standIn(PluginSource source) {
    changed.put(source.descriptor().getPluginId(), source);
  }

  /** As {@link #standIn(PluginSource)}, for a jar. */
  public void standIn(Path jar) throws IOException {
    try {
      standIn(new PluginJar(jar, folder));
    } catch (PluginFault | IOException unusable) {
      throw new IOException(jar + " is no plugin: " + unusable.getMessage(), unusable);
    }
  }

  @Override
  public synchronized Kind kindOf(Opening opening) throws IOException {
    Wanted wanted = new Wanted(opening.getKind(), opening.getBuild());
    Kind kind = kinds.get(wanted);
    if (kind == null) {
      kind = find(wanted);
      kinds.put(wanted, kind);
    }
    return kind;
  }

  /** Whether a match ran on a plugin that something stands in for. */
  public synchronized boolean changes(Build build) {
    return build.getPluginsList().stream().anyMatch(one -> changed.containsKey(one.getId()));
  }

  private Kind find(Wanted wanted) throws IOException {
    List<Build.Plugin> lineage = wanted.build().getPluginsList();
    boolean exact = changed.isEmpty();
    if (lineage.isEmpty() || !(exact || changes(wanted.build()))) {
      throw new IOException(
          "it doesn't run on the plugin " + String.join(" or ", changed.keySet()));
    }
    Assets assets = new Assets(folder);
    if (!exact) {
      Generation plugin = generationOf(lineage);
      RoomType.Definition rules = rulesOf(plugin, wanted.kind());
      return new Kind(
          plugin, rules, assets.nearestTo(wanted.build(), rules), Build.getDefaultInstance());
    }
    List<Kind> running = plugins.all().stream().flatMap(plugin -> plugin.kinds().stream()).toList();
    for (Kind kind : running) {
      if (wanted.equals(new Wanted(kind.name(), kind.build()))) {
        return kind;
      }
    }
    Map<String, ByteString> recorded = assets.of(wanted.build(), running);
    for (Generation plugin : plugins.all()) {
      if (plugin.isScripted() && plugin.lineage().equals(lineage)) {
        return new Kind(plugin, restore(plugin, wanted.kind(), recorded), recorded, wanted.build());
      }
    }
    Generation plugin = generationOf(lineage);
    return new Kind(plugin, rulesOf(plugin, wanted.kind()), recorded, wanted.build());
  }

  private static RoomType.Definition rulesOf(Generation plugin, String kind) throws IOException {
    RoomType.Definition rules = plugin.roomTypes().get(kind);
    if (rules == null) {
      throw new IOException("that build of " + plugin.id() + " has no kind " + kind);
    }
    return rules;
  }

  private static RoomType.Definition restore(
      Generation plugin, String kind, Map<String, ByteString> recorded) throws IOException {
    Map<String, byte[]> assets = new HashMap<>();
    recorded.forEach((name, content) -> assets.put(name, content.toByteArray()));
    try {
      return plugin.enter(
          () ->
              plugin
                  .extensions(ScriptedRoomProvider.class)
                  .get(0)
                  .restore(kind, assets)
                  .definition());
    } catch (Exception failure) {
      throw new IOException("its scripts can't load: " + failure.getMessage(), failure);
    }
  }

  private Generation generationOf(List<Build.Plugin> lineage) throws IOException {
    Generation known = generations.get(lineage);
    return known != null ? known : load(lineage);
  }

  /** Nothing of it starts. The plugins that it depends on give only their classes. */
  private Generation load(List<Build.Plugin> lineage) throws IOException {
    Map<String, ClassLoader> loaders = new HashMap<>();
    Build.Plugin own = lineage.get(lineage.size() - 1);
    PluginSource source = sourceOf(own);
    try {
      for (Build.Plugin dependency : lineage.subList(0, lineage.size() - 1)) {
        loaders.put(dependency.getId(), open(sourceOf(dependency), loaders).classes());
      }
      Generation plugin =
          new Generation(
              source,
              open(source, loaders),
              installation,
              new SharedPlatform(plugins),
              List.of(),
              own.getSettings());
      generations.put(lineage, plugin.enter(plugin::declare));
      return plugin;
    } catch (Exception | LinkageError failure) {
      throw new IOException(
          "its build of " + own.getId() + " can't load: " + Failures.unwrap(failure).getMessage(),
          failure);
    }
  }

  private PluginSource.Code open(PluginSource source, Map<String, ClassLoader> loaders)
      throws IOException, ClassNotFoundException {
    PluginSource.Code code =
        source.open(
            source.descriptor().getDependencies().stream()
                .flatMap(wanted -> Stream.ofNullable(loaders.get(wanted.getPluginId())))
                .toList());
    opened.add(code.files());
    return code;
  }

  private PluginSource sourceOf(Build.Plugin recorded) throws IOException {
    PluginSource standIn = changed.get(recorded.getId());
    if (standIn != null) {
      return standIn;
    }
    Optional<Path> kept = folder.find(recorded.getHash(), BuildFolder.JAR);
    if (kept.isPresent()) {
      return new PluginJar(kept.get(), folder);
    }
    return plugins.all().stream()
        .filter(plugin -> plugin.id().equals(recorded.getId()))
        .map(Generation::source)
        .filter(source -> source.hash().equals(recorded.getHash()))
        .findAny()
        .orElseThrow(
            () ->
                new IOException(
                    "its build of %s, %s.jar, is not in %s"
                        .formatted(recorded.getId(), recorded.getHash(), folder)));
  }

  /** The builds that this node's rooms run on, or may. */
  public synchronized Set<Build> buildsInUse() {
    return Stream.concat(
            plugins.inStopOrder().stream()
                .flatMap(plugin -> plugin.kinds().stream())
                .map(Kind::build),
            kinds.keySet().stream().map(Wanted::build))
        .collect(Collectors.toSet());
  }

  /** Lets go of a generation that no longer serves. */
  synchronized void forget(Generation replaced) {
    kinds.values().removeIf(kind -> kind.plugin().equals(replaced));
  }

  /** The old generations that have been loaded. */
  public synchronized List<Generation> loaded() {
    return List.copyOf(generations.values());
  }

  /**
   * Deletes the jars and assets that no loaded plugin or record needs, but for those with these
   * hashes.
   */
  void sweep(Journal journal, Collection<String> spared) throws IOException {
    Map<String, Path> unneeded = folder.list();
    spared.forEach(unneeded::remove);
    plugins.sources.values().forEach(source -> unneeded.remove(source.hash()));
    Consumer<Build> spare =
        build -> {
          build.getPluginsList().forEach(plugin -> unneeded.remove(plugin.getHash()));
          build.getAssetsMap().values().forEach(unneeded::remove);
        };
    for (Generation plugin : plugins.inStopOrder()) {
      unneeded.remove(plugin.source().hash());
      plugin.kinds().forEach(kind -> spare.accept(kind.build()));
    }
    synchronized (this) {
      kinds.keySet().forEach(wanted -> spare.accept(wanted.build()));
    }
    if (!unneeded.isEmpty()) {
      journal.forEachStart(
          first -> MatchRecord.openingOf(first).map(Opening::getBuild).ifPresent(spare));
    }
    // Once the node has stopped, no plugin seems to need anything.
    for (Path file : closed ? List.<Path>of() : unneeded.values()) {
      Files.deleteIfExists(file);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    generations.values().forEach(Generation::close);
    for (URLClassLoader files : opened) {
      files.close();
    }
  }
}
