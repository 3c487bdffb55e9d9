package dev.tactus.core.build;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.ArchivedPlugins;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.PluginBuild;
import dev.tactus.core.plugin.PluginListener;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.replay.Kinds;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.core.value.RecordFormat;
import dev.tactus.spi.ScriptedRoomProvider;
import dev.tactus.spi.record.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the kind that a record names, and loads its build if the node no longer runs that. */
public final class KindCatalog implements Kinds, PluginListener, AutoCloseable {
  private record Wanted(String kind, Build build, RecordFormat format) {}

  private final Plugins plugins;
  private final DeclaredKinds declared;
  private final Assets assets;
  private final ArchivedPlugins archived;
  private final Map<Generation, Map<String, RoomType.Definition>> archivedRules = new HashMap<>();

  /** The kinds that no serving generation declares. */
  private final Map<Wanted, Kind> found = new LinkedHashMap<>();

  /** Those that were unused at the last check, and haven't been asked for since. */
  private final Set<Wanted> idle = new HashSet<>();

  public KindCatalog(Plugins plugins, DeclaredKinds declared) {
    this.plugins = plugins;
    this.declared = declared;
    this.assets = new Assets(plugins.buildFolder());
    this.archived =
        new ArchivedPlugins(
            plugins, plugin -> archivedRules.put(plugin, DeclaredKinds.rulesOf(plugin)));
  }

  public DeclaredKinds declared() {
    return declared;
  }

  /** For stand-ins, which must be given before any kind is looked for. */
  public ArchivedPlugins archived() {
    return archived;
  }

  /** Whether a match ran on a plugin that something stands in for. */
  public boolean changes(Build build) {
    return build.getPluginsList().stream()
        .anyMatch(one -> archived.standIns().contains(one.getId()));
  }

  @Override
  public synchronized Kind kindOf(Opening opening) throws IOException {
    Wanted wanted =
        new Wanted(opening.getKind(), opening.getBuild(), RecordFormat.of(opening.getVersion()));
    Kind kind = found.get(wanted);
    if (kind == null) {
      kind = find(wanted.kind(), wanted.build(), wanted.format());
      if (!declared.of((Generation) kind.plugin()).contains(kind)) {
        found.put(wanted, kind);
      }
    }
    idle.remove(wanted);
    return kind;
  }

  /** Forgets and returns the older kinds that are unused now, and were at the last call. */
  public synchronized List<Kind> forgetUnused(Predicate<Kind> isInUse) {
    List<Kind> unused = new ArrayList<>();
    idle.retainAll(found.keySet());
    new LinkedHashMap<>(found)
        .forEach(
            (wanted, kind) -> {
              if (isInUse.test(kind)) {
                idle.remove(wanted);
              } else if (!idle.add(wanted)) {
                unused.add(kind);
                found.remove(wanted);
              }
            });
    return unused;
  }

  /** Forgets the older generations whose kinds have all been forgotten. The caller unloads them. */
  public synchronized List<Generation> takeUnusedGenerations() {
    List<Generation> unused = new ArrayList<>(archived.loaded());
    found.values().forEach(kind -> unused.remove((Generation) kind.plugin()));
    unused.forEach(archived::forget);
    archivedRules.keySet().retainAll(archived.loaded());
    return unused;
  }

  private Kind find(String name, Build build, RecordFormat format) throws IOException {
    boolean isExact = archived.standIns().isEmpty();
    if (build.getPluginsCount() == 0 || !(isExact || changes(build))) {
      throw new IOException(
          "it doesn't run on the plugin " + String.join(" or ", archived.standIns()));
    }
    if (!isExact) {
      Generation plugin = load(build, format);
      RoomType.Definition rules = rulesOf(plugin, name);
      return new Kind(
          plugin, rules, assets.nearestTo(build, rules), Build.getDefaultInstance(), format);
    }
    List<Kind> running =
        plugins.all().stream().flatMap(plugin -> declared.of(plugin).stream()).toList();
    for (Kind kind : running) {
      if (kind.name().equals(name) && kind.build().equals(build) && kind.format() == format) {
        return kind;
      }
    }
    Map<String, ByteString> recorded = assets.of(build, running);
    for (Generation plugin : plugins.all()) {
      if (DeclaredKinds.isScripted(plugin)
          && DeclaredKinds.lineageOf(plugin).equals(build.getPluginsList())) {
        return new Kind(plugin, restoreScripts(plugin, name, recorded), recorded, build, format);
      }
    }
    Generation plugin = load(build, format);
    return new Kind(plugin, rulesOf(plugin, name), recorded, build, format);
  }

  private Generation load(Build build, RecordFormat format) throws IOException {
    return archived.load(
        build.getPluginsList().stream()
            .map(one -> new PluginBuild(one.getId(), one.getHash(), one.getSettings()))
            .toList(),
        format);
  }

  private RoomType.Definition rulesOf(Generation plugin, String kind) throws IOException {
    RoomType.Definition rules = requireNonNull(archivedRules.get(plugin)).get(kind);
    if (rules == null) {
      throw new IOException("that build of " + plugin.id() + " has no kind " + kind);
    }
    return rules;
  }

  private static RoomType.Definition restoreScripts(
      Generation plugin, String kind, Map<String, ByteString> recorded) throws IOException {
    Map<String, byte[]> scripts = new HashMap<>();
    recorded.forEach((name, content) -> scripts.put(name, content.toByteArray()));
    try {
      return plugin.enter(
          () ->
              plugin
                  .extensions(ScriptedRoomProvider.class)
                  .get(0)
                  .restore(kind, scripts)
                  .definition());
    } catch (Exception failure) {
      throw new IOException("its scripts can't load: " + failure.getMessage(), failure);
    }
  }

  /** The builds that this node's rooms run on, or may. */
  public synchronized List<Build> buildsInUse() {
    return Stream.concat(
            plugins.inStopOrder().stream()
                .flatMap(plugin -> declared.of(plugin).stream())
                .map(Kind::build),
            found.keySet().stream().map(Wanted::build))
        .distinct()
        .toList();
  }

  /** Takes out of {@code hashes} those of the jars and assets that a room or a record needs. */
  public void spare(Set<String> hashes, Journal records) throws IOException {
    Consumer<Build> spare =
        build -> {
          build.getPluginsList().forEach(plugin -> hashes.remove(plugin.getHash()));
          build.getAssetsMap().values().forEach(hashes::remove);
        };
    buildsInUse().forEach(spare);
    if (!hashes.isEmpty()) {
      records.forEachStart(
          first -> MatchRecord.openingOf(first).map(Opening::getBuild).ifPresent(spare));
    }
  }

  @Override
  public synchronized void onReplaced(Generation plugin) {
    found.values().removeIf(kind -> kind.plugin().equals(plugin));
  }

  /** The older generations that have been loaded. */
  public synchronized List<Generation> loaded() {
    return archived.loaded();
  }

  @Override
  public synchronized void close() throws IOException {
    archived.close();
  }
}
