package dev.tactus.core.plugin;

import dev.tactus.core.io.BlockingPool;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.spi.admin.PluginControl;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The API's view of the reloader. */
record PluginAdmin(
    Plugins plugins, Reloader reloader, PluginRunner runner, Services services, Executor blocking)
    implements PluginControl {
  @Override
  public List<Entry> list() {
    Set<String> ids = new TreeSet<>(plugins.sources.keySet());
    plugins.inStopOrder().forEach(plugin -> ids.add(plugin.id()));
    reloader.unloads.ids().forEach(ids::add);
    return ids.stream().map(this::entryOf).toList();
  }

  private Entry entryOf(String id) {
    PluginSource source = plugins.sources.get(id);
    Stream<Generation> loaded =
        plugins.inStopOrder().stream()
            .filter(plugin -> plugin.id().equals(id))
            .map(
                plugin ->
                    new Generation(
                        plugin.descriptor().getVersion(),
                        plugin.source().hash(),
                        plugin.loaded,
                        plugin.phase == PluginScope.Phase.SERVING ? Phase.SERVING : Phase.DRAINING,
                        services.of(plugin).size(),
                        runner.usersOf(plugin)));
    return new Entry(
        id,
        stateOf(id),
        source == null ? "" : source.origin(),
        plugins.problems.getOrDefault(id, ""),
        Stream.concat(loaded, reloader.unloads.of(id))
            .sorted(Comparator.comparing(Generation::loaded).reversed())
            .toList(),
        noteOn(id));
  }

  private String noteOn(String id) {
    Optional<String> bySwitch = plugins.describeSwitch(id);
    if (bySwitch.isPresent() || !plugins.disabled.contains(id)) {
      List<String> rolledBack = plugins.folders.rollbackOf(id).names();
      return Stream.concat(
              bySwitch.stream(),
              rolledBack.isEmpty()
                  ? Stream.empty()
                  : Stream.of("rolled back: " + String.join(", ", rolledBack)))
          .collect(Collectors.joining("; "));
    }
    return PluginSettings.enabled(id, plugins.installation).isPresent()
        ? "disabled by the conf"
        : "off by default";
  }

  private State stateOf(String id) {
    if (plugins.serving.containsKey(id)) {
      return State.RUNNING;
    }
    if (plugins.disabled.contains(id)) {
      return State.DISABLED;
    }
    return plugins.sources.containsKey(id) ? State.FAILED : State.REMOVED;
  }

  @Override
  public CompletionStage<List<Outcome>> reload() {
    return run(() -> reloader.reload(Set.of()));
  }

  @Override
  public CompletionStage<List<Outcome>> reload(String id) {
    return run(() -> reloader.reload(Set.of(id)));
  }

  @Override
  public CompletionStage<List<Outcome>> setEnabled(String id, boolean enabled) {
    return run(() -> reloader.setEnabled(id, enabled));
  }

  @Override
  public CompletionStage<List<Outcome>> rollBack(String id) {
    return run(() -> reloader.rollBack(id));
  }

  private CompletionStage<List<Outcome>> run(Callable<List<Outcome>> change) {
    return BlockingPool.submit(blocking, PluginAdmin.class.getClassLoader(), change);
  }
}
