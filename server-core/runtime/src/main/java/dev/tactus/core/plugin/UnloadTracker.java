package dev.tactus.core.plugin;

import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.admin.PluginControl;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Tracks unloaded generations until they are garbage-collected, and warns of one that leaks. Safe
 * on any thread.
 */
final class UnloadTracker {
  /** Longer than any request's timeout, since a pending request may keep a generation reachable. */
  private static final Duration WAIT = Duration.ofMinutes(2);

  /**
   * How many collections a generation must survive to be reported. A concurrent collection keeps
   * everything that young objects refer to, even dead ones, and an object stays young for up to 16
   * collections.
   */
  private static final int COLLECTIONS = 20;

  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(3);

  private static final class Unloaded {
    final String id;
    final PluginControl.Generation description;
    final WeakReference<Object> reference;
    final long since;
    final AtomicInteger survived = new AtomicInteger();

    Unloaded(Generation generation, long since) {
      this.id = generation.id();
      this.description =
          new PluginControl.Generation(
              generation.descriptor().getVersion(),
              generation.source().hash(),
              generation.loaded,
              PluginControl.Phase.UNLOADED,
              0,
              0);
      boolean keepsClasses =
          generation.source().reload() == PluginSource.Reload.SAME_CLASSES
              || generation.source().hash().isEmpty();
      this.reference = new WeakReference<>(keepsClasses ? generation : generation.classLoader());
      this.since = since;
    }

    boolean isCollected() {
      return reference.refersTo(null);
    }

    boolean lingers() {
      return survived.get() == COLLECTIONS;
    }
  }

  private final Scheduler clock;
  private final Executor blocking;
  private final Queue<Unloaded> unloaded = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isCheckDue = new AtomicBoolean();

  UnloadTracker(Scheduler clock, Executor blocking) {
    this.clock = clock;
    this.blocking = blocking;
  }

  void track(Generation generation) {
    Plugins.LOG.info(
        "Plugin {} {} is unloaded", generation.id(), generation.descriptor().getVersion());
    unloaded.add(new Unloaded(generation, clock.nanos()));
    checkLater();
  }

  private void checkLater() {
    if (isCheckDue.compareAndSet(false, true)) {
      clock.after(BETWEEN_CHECKS, () -> blocking.execute(this::check));
    }
  }

  /** Requests a GC, because a node with spare heap may not collect classes for days. */
  private void check() {
    unloaded.removeIf(Unloaded::isCollected);
    List<Unloaded> suspects =
        unloaded.stream()
            .filter(entry -> !entry.lingers() && clock.nanos() - entry.since >= WAIT.toNanos())
            .toList();
    if (!suspects.isEmpty()) {
      System.gc();
    }
    for (Unloaded entry : suspects) {
      if (!entry.isCollected() && entry.survived.incrementAndGet() == COLLECTIONS) {
        Plugins.LOG.warn(
            "Plugin {} {} lingers in memory after it was unloaded. Something still refers to its classes,"
                + " such as a thread that it started, or another plugin that it gave an object to. Its live threads: {}",
            entry.id,
            entry.description.version(),
            entry.reference.get() instanceof ClassLoader loader
                ? LoaderLeaks.threadsOf(loader)
                : List.of());
      }
    }
    isCheckDue.set(false);
    if (!unloaded.stream().allMatch(Unloaded::lingers)) {
      checkLater();
    }
  }

  Stream<String> ids() {
    return unloaded.stream().filter(entry -> !entry.isCollected()).map(entry -> entry.id);
  }

  Stream<PluginControl.Generation> of(String id) {
    return unloaded.stream()
        .filter(entry -> entry.id.equals(id) && !entry.isCollected())
        .map(
            entry -> {
              PluginControl.Generation was = entry.description;
              return entry.lingers()
                  ? new PluginControl.Generation(
                      was.version(), was.hash(), was.loaded(), PluginControl.Phase.LINGERING, 0, 0)
                  : was;
            });
  }
}
