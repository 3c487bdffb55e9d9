package dev.tactus.core.build;

import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.core.journal.Build;
import dev.tactus.core.match.Kind;
import dev.tactus.core.plugin.BuildFolder;
import dev.tactus.core.plugin.Declarations;
import dev.tactus.core.plugin.Generation;
import dev.tactus.core.plugin.Installation;
import dev.tactus.core.plugin.PluginFault;
import dev.tactus.spi.ScriptedRoomProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kinds of room that each loaded generation declares. */
public final class DeclaredKinds implements Declarations {
  private final Assets assets;
  private final Map<Generation, List<Kind>> byPlugin = new ConcurrentHashMap<>();

  public DeclaredKinds(Installation installation) {
    this.assets = new Assets(new BuildFolder(installation));
  }

  /** Reads the assets too, and keeps them for the matches that will run on them. */
  @Override
  public void read(Generation plugin) throws IOException {
    List<Kind> kinds = new ArrayList<>();
    for (RoomType.Definition rules : rulesOf(plugin).values()) {
      kinds.add(assets.current(plugin, rules, lineageOf(plugin)));
    }
    byPlugin.put(plugin, List.copyOf(kinds));
    plugin.onClose(() -> byPlugin.remove(plugin));
  }

  static Map<String, RoomType.Definition> rulesOf(Generation plugin) {
    Map<String, RoomType.Definition> byName = new LinkedHashMap<>();
    for (RoomProvider provider : plugin.extensions(RoomProvider.class)) {
      for (RoomType type : provider.rooms(plugin)) {
        RoomType.Definition rules = type.definition();
        if (byName.putIfAbsent(rules.name(), rules) != null) {
          throw new PluginFault("it declares the kind of room '" + rules.name() + "' twice");
        }
      }
    }
    return byName;
  }

  /** A scripted kind's code is among its assets, so any build of its plugin can run it. */
  static List<Build.Plugin> lineageOf(Generation plugin) {
    return isScripted(plugin)
        ? List.of(Build.Plugin.newBuilder().setId(plugin.id()).build())
        : plugin.lineage().stream()
            .map(
                one ->
                    Build.Plugin.newBuilder()
                        .setId(one.id())
                        .setHash(one.hash())
                        .setSettings(one.settings())
                        .build())
            .toList();
  }

  static boolean isScripted(Generation plugin) {
    return !plugin.extensions(ScriptedRoomProvider.class).isEmpty();
  }

  public List<Kind> of(Generation plugin) {
    return byPlugin.getOrDefault(plugin, List.of());
  }
}
