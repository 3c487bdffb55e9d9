package dev.tactus.core.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.TactusException;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Spelling;
import dev.tactus.core.plugin.Rollbacks.Deployment;
import dev.tactus.core.plugin.Rollbacks.Rollback;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.Services;
import dev.tactus.spi.admin.PluginControl;
import dev.tactus.spi.admin.PluginControl.Outcome;
import dev.tactus.spi.admin.PluginControl.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the plugins in step with the folders and the conf. Its methods block, one at a time. */
public final class Reloader implements AutoCloseable {

  /** What a plugin is started from. One that has failed isn't tried again until this changes. */
  private record StartInputs(Object code, JsonNode settings, long stamp) {}

  final UnloadTracker unloads;
  private final Plugins plugins;
  private final PluginRunner runner;
  private final Supplier<Conf> readConf;
  private final PluginControl control;
  private final GenerationDrainer drainer;
  private final Map<String, StartInputs> tried = new HashMap<>();
  private final Map<String, PluginSource> lastRun = new HashMap<>();

  /**
   * What each plugin ran on when it last stopped, and the last deployment that differed from its
   * current one.
   */
  private final Map<String, Deployment> lastStopped = new HashMap<>();

  private final Map<String, Deployment> previous = new HashMap<>();
  private boolean closed;

  /** Call once the boot's plugins have started. {@code readConf} gives the conf as it is now. */
  public Reloader(
      Plugins plugins,
      PluginRunner runner,
      Services services,
      Executor blocking,
      Supplier<Conf> readConf) {
    this.plugins = plugins;
    this.runner = runner;
    this.readConf = readConf;
    this.unloads = new UnloadTracker(services.clock(), blocking);
    this.drainer = new GenerationDrainer(plugins, runner, services, blocking, unloads);
    this.control = new PluginAdmin(plugins, this, runner, services, blocking);
    for (Generation plugin : plugins.all()) {
      plugin.lastOfBoot = services.lastHandle();
      lastRun.put(plugin.id(), plugin.source());
    }
    plugins.sources.keySet().forEach(this::noteTried);
  }

  /** Applies changes in the folders. Returns false if a missing plugin may still reappear. */
  synchronized boolean follow(boolean mayRemove) {
    scan();
    boolean removes = mayRemove && !plugins.folders.isBeingWritten();
    Predicate<String> isGone = id -> !plugins.sources.containsKey(id);
    apply(id -> hasChanged(id) && (removes || !isGone.test(id)));
    return removes || tried.keySet().stream().noneMatch(isGone);
  }

  /** Applies changes in the folders at once, for a caller that knows the files are complete. */
  public void catchUp() {
    follow(false);
  }

  /** Also re-reads the conf, and retries plugins that have failed. */
  synchronized List<Outcome> reload(Set<String> anyway) {
    scan();
    anyway.forEach(this::requireKnown);
    setSections(readSections());
    findSources();
    return apply(id -> hasChanged(id) || plugins.problems.containsKey(id) || anyway.contains(id));
  }

  private ObjectNode readSections() {
    try {
      plugins.folders.readLists();
      return readConf.get().plugins();
    } catch (ConfException mistake) {
      throw badConf(mistake);
    }
  }

  private static TactusException badConf(ConfException mistake) {
    return new TactusException(400, "bad_conf", String.valueOf(mistake.getMessage()));
  }

  /** An order that agrees with the conf leaves no switch, so that the conf decides again. */
  synchronized List<Outcome> setEnabled(String id, boolean enabled) throws IOException {
    scan();
    if (!plugins.serving.containsKey(id) && plugins.switches.of(id).isEmpty()) {
      requireKnown(id);
    }
    Optional<Boolean> before = plugins.switches.of(id);
    boolean agrees = enabled == plugins.switches.isOnInConf(id, plugins.installation);
    setSwitch(id, agrees ? Optional.empty() : Optional.of(enabled));
    List<Outcome> outcomes =
        apply(one -> one.equals(id) && (hasChanged(id) || plugins.problems.containsKey(id)));
    if (outcomes.stream().anyMatch(one -> one.id().equals(id) && one.result() == Result.FAILED)) {
      // An order that has failed must not take effect at the next start, or stop it.
      setSwitch(id, before);
      noteTried(id);
    }
    return outcomes;
  }

  private void setSwitch(String id, Optional<Boolean> isOn) throws IOException {
    plugins.switches.set(id, isOn);
    plugins.disabled = plugins.disabledBy(plugins.installation);
  }

  /** A test's plugin takes the place of the one with its id. */
  public synchronized List<Outcome> replace(PluginSource source) {
    String id = source.descriptor().getPluginId();
    plugins.given.put(id, source);
    plugins.sources = plugins.sourcesNow();
    return apply(id::equals);
  }

  synchronized List<Outcome> rollBack(String id) throws IOException {
    scan();
    requireKnown(id);
    PluginSource jar = plugins.folders.jar(id);
    Generation running = plugins.serving.get(id);
    if (jar == null || running == null) {
      throw new TactusException(409, "not_running", "Only a running jar can be rolled back.");
    }
    Rollback now = plugins.folders.rollbackOf(id);
    Deployment target = previous.get(id);
    if (target == null && now.names().isEmpty()) {
      throw new TactusException(
          409,
          "no_earlier_build",
          "This node has run no other jar, settings or files of " + id + " since it started.");
    }
    plugins.rollbacks.set(
        id,
        target == null
            ? Rollback.NONE
            : plugins.rollbacks.to(target, running.deployment(), jar, plugins.installation));
    findSources();
    List<Outcome> outcomes = apply(id::equals);
    if (running.equals(plugins.serving.get(id))) {
      plugins.rollbacks.set(id, now);
      findSources();
      noteTried(id);
    }
    return outcomes;
  }

  private void requireKnown(String id) {
    if (!plugins.sources.containsKey(id)) {
      throw new TactusException(
          404,
          "no_plugin",
          "There is no plugin " + id + Spelling.hint("", id, plugins.sources.keySet()));
    }
  }

  private void setSections(ObjectNode sections) {
    Installation was = plugins.installation;
    Installation now =
        new Installation(
            was.home(), was.conf().withPlugins(sections), was.meters(), was.mayWrite());
    try {
      plugins.disabled = plugins.disabledBy(now);
    } catch (ConfException mistake) {
      throw badConf(mistake);
    }
    plugins.installation = now;
  }

  private void scan() {
    plugins.folders.scan(
        plugins.folders.list(folder -> {}),
        (jar, fault) -> Plugins.LOG.warn("Plugin {} is left as it is for now: {}", jar, fault));
    try {
      plugins.folders.readLists();
    } catch (ConfException mistake) {
      Plugins.LOG.error("The plugins stay on or off as they are: {}", mistake.getMessage());
    }
    findSources();
  }

  private void findSources() {
    Map<String, PluginSource> sources = plugins.sourcesNow();
    sources.replaceAll(
        (id, found) ->
            lastRun.containsKey(id) && codeOf(lastRun.get(id)).equals(codeOf(found))
                ? lastRun.get(id)
                : found);
    plugins.sources = sources;
    plugins.disabled = plugins.disabledBy(plugins.installation);
  }

  private static Object codeOf(PluginSource source) {
    try {
      return source.pin().isEmpty() ? source : source.hash();
    } catch (IOException unreadable) {
      return source; // Loading it will say why.
    }
  }

  private Optional<StartInputs> inputsOf(String id, long stamp) {
    PluginSource source = plugins.sources.get(id);
    return source == null || plugins.disabled.contains(id)
        ? Optional.empty()
        : Optional.of(
            new StartInputs(
                codeOf(source), PluginSettings.sectionOf(id, plugins.installation.conf()), stamp));
  }

  private boolean hasChanged(String id) {
    return !inputsOf(id, FileStamp.of(plugins.watchedBy(id).keySet()))
        .equals(Optional.ofNullable(tried.get(id)));
  }

  private void noteTried(String id) {
    inputsOf(id, plugins.watchedBy(id).values().stream().mapToLong(Long::longValue).sum())
        .ifPresentOrElse(known -> tried.put(id, known), () -> tried.remove(id));
  }

  private List<Outcome> apply(Predicate<String> which) {
    Set<String> due = new LinkedHashSet<>(plugins.serving.keySet());
    due.addAll(plugins.sources.keySet());
    due.addAll(tried.keySet());
    due.removeIf(which.negate());
    List<Outcome> outcomes = new ArrayList<>();
    Set<String> followers = new HashSet<>();
    while (!due.isEmpty() && !closed) {
      String id = due.iterator().next();
      due.remove(id);
      plugins.watchedBy(id).replaceAll((path, stamp) -> FileStamp.of(path));
      plugins.problems.remove(id);
      Map<String, Generation> before = plugins.serving;
      for (Outcome outcome : new PluginSwap(plugins, runner, drainer, id).run()) {
        due.remove(outcome.id());
        note(outcome, before.get(outcome.id()));
        outcomes.add(outcome);
      }
      noteTried(id);
      plugins.all().stream()
          .filter(plugin -> hasStaleExtensions(plugin) && followers.add(plugin.id()))
          .forEach(plugin -> due.add(plugin.id()));
    }
    return outcomes;
  }

  private static boolean hasStaleExtensions(Generation plugin) {
    return !plugin.needsRestart()
        && plugin.borrowed.stream().anyMatch(lender -> lender.phase == PluginScope.Phase.REPLACED);
  }

  private void note(Outcome outcome, @Nullable Generation old) {
    String id = outcome.id();
    if (outcome.result() == Result.FAILED || outcome.result() == Result.NEEDS_RESTART) {
      plugins.problems.put(id, outcome.message());
      return;
    }
    plugins.problems.remove(id);
    Generation running = plugins.serving.get(id);
    plugins
        .watchedBy(id)
        .keySet()
        .retainAll(running == null ? Set.of() : running.deployed().watched());
    noteTried(id);
    if (old != null) {
      lastStopped.put(id, old.deployment());
    }
    if (running != null) {
      lastRun.put(id, running.source());
      Deployment last = lastStopped.remove(id);
      if (last != null && last.differsFrom(running.deployment())) {
        previous.put(id, last);
      }
      noteRollback(id);
    }
  }

  /** What has been deployed anew must not be rolled back if it returns to its old content. */
  private void noteRollback(String id) {
    Rollback rollback = plugins.folders.rollbackOf(id);
    if (!rollback.names().isEmpty()) {
      Plugins.LOG.info(
          "Plugin {} runs on its earlier {}", id, String.join(" and ", rollback.names()));
    }
    try {
      plugins.rollbacks.set(id, rollback);
    } catch (IOException failure) {
      Plugins.LOG.warn("The rollback of {} can't be noted: {}", id, failure.getMessage());
    }
  }

  /**
   * Unloads a generation that was loaded for records, once nothing runs on it. It doesn't block.
   */
  public void retire(Generation archived) {
    drainer.retire(archived);
  }

  /** Removes from a set the hashes that are still needed. */
  public interface BuildUsers {
    void spare(Set<String> hashes) throws IOException;
  }

  /**
   * Deletes the jars and assets that nothing needs. It holds the lock, because a jar that is being
   * reloaded would look unneeded.
   */
  public synchronized void sweepBuilds(BuildUsers records) throws IOException {
    Map<String, Path> unneeded = closed ? new HashMap<>() : plugins.buildFolder().list();
    for (Deployment needed :
        Stream.of(
                previous.values().stream(),
                lastStopped.values().stream(),
                plugins.inStopOrder().stream().map(Generation::deployment))
            .flatMap(some -> some)
            .toList()) {
      unneeded.remove(needed.jar());
      needed.files().values().forEach(unneeded::remove);
    }
    plugins.sources.forEach(
        (id, source) -> {
          unneeded.remove(source.hash());
          plugins.folders.rollbackOf(id).files().values().forEach(unneeded::remove);
        });
    records.spare(unneeded.keySet());
    for (Map.Entry<String, Path> build : unneeded.entrySet()) {
      plugins.buildFolder().delete(build.getKey(), build.getValue());
    }
  }

  public PluginControl control() {
    return control;
  }

  /** Waits for the swap that is under way, and begins no more. */
  @Override
  public synchronized void close() {
    closed = true;
  }
}
