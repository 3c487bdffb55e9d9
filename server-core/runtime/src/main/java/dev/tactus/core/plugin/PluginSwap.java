package dev.tactus.core.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.service.StopReason;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.store.StagedWrites;
import dev.tactus.spi.admin.PluginControl.Outcome;
import dev.tactus.spi.admin.PluginControl.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replaces one plugin and its dependants atomically. The new generations start while staged, and
 * serve only once all of them have started. It blocks.
 */
final class PluginSwap {
  /** How often a start is made while its conditional writes conflict with those of others. */
  private static final int ATTEMPTS = 3;

  private final Plugins plugins;
  private final PluginRunner runner;
  private final GenerationDrainer drainer;
  private final String root;

  /** The root, and what depends on it, by id. */
  final Set<String> affected = new LinkedHashSet<>();

  PluginSwap(Plugins plugins, PluginRunner runner, GenerationDrainer drainer, String root) {
    this.plugins = plugins;
    this.runner = runner;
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
      return attempt(1);
    } finally {
      plugins.isSwapping = false;
    }
  }

  private List<Outcome> attempt(int number) {
    Map<String, Generation> kept = new LinkedHashMap<>(plugins.serving);
    kept.keySet().removeAll(affected);
    List<Generation> old =
        plugins.all().stream().filter(plugin -> affected.contains(plugin.id())).toList();
    Optional<Generation> fixed = old.stream().filter(this::needsRestart).findAny();
    if (fixed.isPresent()) {
      return List.of(askForRestart(fixed.get()));
    }

    LoadPass loading = new LoadPass(plugins, kept, PluginScope.Phase.STAGED);
    StagedWrites writes = new StagedWrites(runner.stores());
    affected.forEach(loading::load);
    fixed = staged(loading).stream().filter(Generation::needsRestart).findAny();
    for (Generation generation : fixed.isEmpty() ? staged(loading) : List.<Generation>of()) {
      if (whyNot(loading).isEmpty()) {
        loading.start(
            generation,
            runner,
            writes,
            () -> runner.finishStaging(generation, plugins.serving.get(generation.id())));
      }
    }
    plugins.shared().dropHolds();
    Optional<Outcome> refusal =
        fixed
            .map(this::askForRestart)
            .or(() -> whyNot(loading).map(id -> fail(id, loading)))
            .or(() -> keepEssentials(old, loading))
            .or(() -> commitWrites(writes, loading));
    if (refusal.isPresent()) {
      List<Generation> abandoned = new ArrayList<>(staged(loading));
      Collections.reverse(abandoned);
      abandoned.forEach(generation -> loading.discard(generation, runner));
      return number < ATTEMPTS && loading.failures.get(root) instanceof StagedWrites.Conflict
          ? attempt(number + 1)
          : List.of(refusal.get());
    }
    return commit(old, loading);
  }

  private Optional<Outcome> commitWrites(StagedWrites writes, LoadPass loading) {
    return loading.attempt(root, () -> runner.commit(writes))
        ? Optional.empty()
        : Optional.of(fail(root, loading));
  }

  private static List<Generation> staged(LoadPass loading) {
    return loading.loaded.values().stream()
        .filter(plugin -> plugin.phase == PluginScope.Phase.STAGED)
        .toList();
  }

  /**
   * The plugin whose failure cancels the swap, if any. When the root is being removed, its
   * dependants are allowed to fail.
   */
  private Optional<String> whyNot(LoadPass loading) {
    boolean isWanted = plugins.sources.containsKey(root) && !plugins.disabled.contains(root);
    return loading.failures.keySet().stream()
        .filter(id -> isWanted && (id.equals(root) || plugins.serving.containsKey(id)))
        .findFirst();
  }

  /** Refuses to stop an essential plugin, unless it is disabled or its own jar has been deleted. */
  private Optional<Outcome> keepEssentials(List<Generation> old, LoadPass loading) {
    for (Generation plugin : old) {
      String id = plugin.id();
      Optional<String> why = plugins.essentials().whyEssential(plugin);
      if (why.isEmpty() || loading.loaded.containsKey(id)) {
        continue;
      }
      Optional<String> cause =
          plugins.sources.containsKey(id)
              ? Optional.of(String.valueOf(requireNonNull(loading.failures.get(id)).getMessage()))
              : plugins
                  .folders
                  .unreadable()
                  .map(paths -> "its jar is gone, and " + paths + " can't be read");
      if (cause.isPresent()) {
        String message =
            "The change to %s is refused, since it would stop %s (%s), and %s. To go on without %2$s, disable it first"
                .formatted(root, id, cause.get(), why.get());
        Plugins.LOG.error(message);
        return Optional.of(new Outcome(root, Result.FAILED, message));
      }
    }
    return Optional.empty();
  }

  private boolean needsRestart(Generation running) {
    PluginSource next = plugins.sources.get(running.id());
    return running.needsRestart()
        || (running.source().reload() == PluginSource.Reload.SAME_CLASSES
            && next != null
            && (!next.equals(running.source()) || !running.id().equals(root)));
  }

  private Outcome askForRestart(Generation fixed) {
    String who = fixed.id().equals(root) ? "it" : fixed.id() + ", which depends on it,";
    String why =
        fixed
            .heldExtension()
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
            + Optional.ofNullable(plugins.sources.get(id)).map(PluginSource::origin).orElse(id)
            + " can't start"
            + (plugins.serving.containsKey(root)
                ? ", so the running build of " + root + " goes on"
                : "");
    LoadPass.log(what, failure);
    return new Outcome(root, Result.FAILED, what + ": " + failure.getMessage());
  }

  private List<Outcome> commit(List<Generation> old, LoadPass loading) {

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

    for (Generation generation : old) {
      Generation successor = loading.loaded.get(generation.id());
      generation.stopReason = successor == null ? StopReason.REMOVAL : StopReason.RELOAD;
      drainer.begin(generation, successor);
    }
    plugins.serve(loading.loaded);
    fresh.forEach(generation -> generation.phase = PluginScope.Phase.SERVING);
    old.forEach(generation -> generation.phase = PluginScope.Phase.REPLACED);

    runner.onSwitched(old, fresh);
    plugins.essentials().remember();
    return outcomes;
  }
}
