package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.RequestFilter;
import dev.tactus.api.service.Event;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Stages;
import dev.tactus.spi.admin.PluginControl.Outcome;
import dev.tactus.spi.admin.PluginControl.Result;
import dev.tactus.spi.record.Recorder;
import dev.tactus.spi.store.StoreBackend;
import dev.tactus.spi.wire.Codec;
import dev.tactus.spi.wire.Framing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replaces one plugin and its dependants: all of them, or none. The new generations start unseen,
 * and come into force only once all have. It blocks.
 */
final class PluginSwap {
  private static final List<Class<?>> HELD_BY_THE_NODE =
      List.of(StoreBackend.class, Recorder.class, Codec.class, Framing.class);

  private static final int DEEPEST_LAUNCH = 10;

  private final Plugins plugins;
  private final Reloader.Surroundings node;
  private final GenerationDrainer drainer;
  private final String root;

  /** The root, and what depends on it, by id. */
  final Set<String> affected = new LinkedHashSet<>();

  PluginSwap(Plugins plugins, Reloader.Surroundings node, GenerationDrainer drainer, String root) {
    this.plugins = plugins;
    this.node = node;
    this.drainer = drainer;
    this.root = root;
    addWithDependants(root);
  }

  private void addWithDependants(String id) {
    if (affected.add(id)) {
      Stream.concat(
              plugins.sources.values().stream(), plugins.all().stream().map(Generation::source))
          .map(PluginSource::descriptor)
          .filter(
              other ->
                  other.getDependencies().stream()
                      .anyMatch(wanted -> wanted.getPluginId().equals(id)))
          .forEach(dependant -> addWithDependants(dependant.getPluginId()));
    }
  }

  List<Outcome> run() {
    plugins.isSwapping = true;
    try {
      return attempt();
    } finally {
      plugins.isSwapping = false;
    }
  }

  private List<Outcome> attempt() {
    Map<String, Generation> kept = new LinkedHashMap<>(plugins.serving);
    kept.keySet().removeAll(affected);
    List<Generation> old =
        plugins.all().stream().filter(plugin -> affected.contains(plugin.id())).toList();
    Optional<Generation> fixed = old.stream().filter(this::needsRestart).findAny();
    if (fixed.isPresent()) {
      return List.of(askForRestart(fixed.get()));
    }

    LoadPass loading =
        new LoadPass(
            plugins.installation,
            plugins.commons(),
            plugins.sources,
            plugins.disabled,
            kept,
            PluginScope.Phase.STAGED);
    affected.forEach(loading::load);
    fixed = staged(loading).stream().filter(PluginSwap::isFixed).findAny();
    for (Generation generation : fixed.isEmpty() ? staged(loading) : List.<Generation>of()) {
      if (whyNot(loading).isEmpty()) {
        loading.start(generation, node.host(), node.runsSingletons(), () -> finishBoot(generation));
      }
    }
    plugins.commons().dropHolds();
    Optional<Outcome> refusal =
        fixed.map(this::askForRestart).or(() -> whyNot(loading).map(id -> fail(id, loading)));
    if (refusal.isPresent()) {
      List<Generation> abandoned = new ArrayList<>(staged(loading));
      Collections.reverse(abandoned);
      abandoned.forEach(generation -> loading.discard(generation, node.host()));
      return List.of(refusal.get());
    }
    return commit(old, loading);
  }

  private static List<Generation> staged(LoadPass loading) {
    return loading.loaded.values().stream()
        .filter(plugin -> plugin.phase == PluginScope.Phase.STAGED)
        .toList();
  }

  private void finishBoot(Generation generation) throws IOException {
    plugins.commons().awaitHolds(node.host().workers());
    awaitLaunches(generation);
    generation.lastOfBoot = node.host().services().lastHandle();
    node.beforeServing().accept(generation);
  }

  /** What the boot services have launched may claim routes and state too, and launch more. */
  private void awaitLaunches(Generation generation) {
    Host host = node.host();
    List<ServiceCell> awaited = List.of();
    for (int depth = 0;
        depth < DEEPEST_LAUNCH
            && !new HashSet<>(awaited).containsAll(host.services().of(generation));
        depth++) {
      awaited = host.services().of(generation);
      if (!host.workers()
          .await(
              Stages.all(awaited.stream().map(GenerationDrainer::isQuiet).toList()),
              Host.START_LIMIT)) {
        throw new PluginFault(
            "a service that it launched didn't start in " + Host.START_LIMIT.toSeconds() + " s");
      }
    }
    String failure = generation.launchFailure;
    if (failure != null) {
      throw new PluginFault(failure);
    }
  }

  /**
   * The plugin whose failure calls the swap off. When the root goes, its dependants may go with it.
   */
  private Optional<String> whyNot(LoadPass loading) {
    boolean isWanted = plugins.sources.containsKey(root) && !plugins.disabled.contains(root);
    return loading.failures.keySet().stream()
        .filter(id -> isWanted && (id.equals(root) || plugins.serving.containsKey(id)))
        .findFirst();
  }

  static boolean isFixed(Generation plugin) {
    return plugin.source().reload() == PluginSource.Reload.RESTART || heldPoint(plugin).isPresent();
  }

  private static Optional<String> heldPoint(Generation plugin) {
    return HELD_BY_THE_NODE.stream()
        .filter(point -> !plugin.extensions(point).isEmpty())
        .map(Class::getSimpleName)
        .findFirst();
  }

  private boolean needsRestart(Generation running) {
    PluginSource next = plugins.sources.get(running.id());
    return isFixed(running)
        || (running.source().reload() == PluginSource.Reload.SAME_CLASSES
            && next != null
            && (!next.equals(running.source()) || !running.id().equals(root)));
  }

  private Outcome askForRestart(Generation fixed) {
    String who = fixed.id().equals(root) ? "it" : fixed.id() + ", which depends on it,";
    String why =
        heldPoint(fixed)
            .map(point -> "brings a " + point + ", which the node holds")
            .orElse("has Plugin-Reload in its manifest");
    String message = "The change to %s needs a restart, since %s %s".formatted(root, who, why);
    Plugins.LOG.warn(message);
    return new Outcome(root, Result.NEEDS_RESTART, message);
  }

  private Outcome fail(String id, LoadPass loading) {
    Throwable failure = requireNonNull(loading.failures.get(id));
    String what =
        "Plugin "
            + requireNonNull(plugins.sources.get(id)).origin()
            + " can't start"
            + (plugins.serving.containsKey(root)
                ? ", so the running build of " + root + " goes on"
                : "");
    LoadPass.log(what, failure);
    return new Outcome(root, Result.FAILED, what + ": " + failure.getMessage());
  }

  private List<Outcome> commit(List<Generation> old, LoadPass loading) {
    Host host = node.host();
    List<Generation> fresh = staged(loading);
    List<Outcome> outcomes = new ArrayList<>();
    for (Generation generation : fresh) {
      boolean isNew = !plugins.serving.containsKey(generation.id());
      outcomes.add(
          new Outcome(
              generation.id(),
              isNew ? Result.STARTED : Result.RELOADED,
              "Plugin %s %s now serves"
                  .formatted(generation.id(), generation.descriptor().getVersion())));
    }
    for (Generation gone : old) {
      Throwable failure = loading.failures.get(gone.id());
      if (!loading.loaded.containsKey(gone.id())) {
        outcomes.add(
            new Outcome(
                gone.id(),
                Result.STOPPED,
                "Plugin "
                    + gone.id()
                    + " stops"
                    + (failure == null ? "" : ": " + failure.getMessage())));
      }
    }
    outcomes.forEach(outcome -> Plugins.LOG.info(outcome.message()));

    old.forEach(generation -> drainer.begin(generation, loading.loaded.get(generation.id())));
    plugins.serving = new LinkedHashMap<>(loading.loaded);
    host.gateway().setFilters(plugins.extensions(RequestFilter.class));
    fresh.forEach(generation -> generation.phase = PluginScope.Phase.SERVING);
    old.forEach(generation -> generation.phase = PluginScope.Phase.REPLACED);

    old.forEach(node.archive()::forget);
    old.stream()
        .map(Generation::id)
        .filter(id -> !loading.loaded.containsKey(id))
        .forEach(id -> host.httpRoutes().pages().add(id, Map.of()));
    fresh.forEach(host::servePages);
    host.rooms().offerNewBuilds();
    fresh.forEach(generation -> host.services().topics().raise(new Event.Ready(), generation));
    Stream.concat(fresh.stream(), old.stream())
        .flatMap(generation -> host.services().of(generation).stream())
        .forEach(ServiceCell::onPhaseChanged);
    fresh.forEach(generation -> generation.debut.complete(null));
    return outcomes;
  }
}
