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
 * Remembers unloaded generations until they have been collected, and names one that isn't. Safe on
 * any thread.
 */
final class UnloadTracker {
  /** Longer than any request's deadline, which may hold a generation until it passes. */
  private static final Duration WAIT = Duration.ofMinutes(2);

  /**
   * What a generation must survive to be named. A concurrent collection spares all that young
   * objects reach, even dead ones, and an object stays young for up to 16 collections.
   */
  private static final int COLLECTIONS = 20;

  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(3);

  private static final class Grave {
    final String id;
    final PluginControl.Generation description;
    final WeakReference<Object> remains;
    final long since;
    final AtomicInteger survived = new AtomicInteger();

    Grave(Generation generation, long since) {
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
      this.remains = new WeakReference<>(keepsClasses ? generation : generation.classLoader());
      this.since = since;
    }

    boolean isEmpty() {
      return remains.refersTo(null);
    }

    boolean lingers() {
      return survived.get() == COLLECTIONS;
    }
  }

  private final Scheduler clock;
  private final Executor blocking;
  private final Queue<Grave> graves = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isCheckDue = new AtomicBoolean();

  UnloadTracker(Scheduler clock, Executor blocking) {
    this.clock = clock;
    this.blocking = blocking;
  }

  void bury(Generation generation) {
    Plugins.LOG.info(
        "Plugin {} {} is unloaded", generation.id(), generation.descriptor().getVersion());
    graves.add(new Grave(generation, clock.nanos()));
    checkLater();
  }

  private void checkLater() {
    if (isCheckDue.compareAndSet(false, true)) {
      clock.after(BETWEEN_CHECKS, () -> blocking.execute(this::check));
    }
  }

  /** A node with heap to spare may not collect classes for days, so this asks it to. */
  private void check() {
    graves.removeIf(Grave::isEmpty);
    List<Grave> suspects =
        graves.stream()
            .filter(grave -> !grave.lingers() && clock.nanos() - grave.since >= WAIT.toNanos())
            .toList();
    if (!suspects.isEmpty()) {
      System.gc();
    }
    for (Grave grave : suspects) {
      if (!grave.isEmpty() && grave.survived.incrementAndGet() == COLLECTIONS) {
        Plugins.LOG.warn(
            "Plugin {} {} lingers in memory after it was unloaded. Something still refers to its classes,"
                + " such as a thread that it started, or another plugin that it gave an object to",
            grave.id,
            grave.description.version());
      }
    }
    isCheckDue.set(false);
    if (!graves.stream().allMatch(Grave::lingers)) {
      checkLater();
    }
  }

  Stream<String> ids() {
    return graves.stream().filter(grave -> !grave.isEmpty()).map(grave -> grave.id);
  }

  Stream<PluginControl.Generation> of(String id) {
    return graves.stream()
        .filter(grave -> grave.id.equals(id) && !grave.isEmpty())
        .map(
            grave -> {
              PluginControl.Generation was = grave.description;
              return grave.lingers()
                  ? new PluginControl.Generation(
                      was.version(), was.hash(), was.loaded(), PluginControl.Phase.LINGERING, 0, 0)
                  : was;
            });
  }
}
