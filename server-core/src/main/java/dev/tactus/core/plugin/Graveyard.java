package dev.tactus.core.plugin;

import dev.tactus.core.timer.Scheduler;
import dev.tactus.spi.admin.PluginControl;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Remembers unloaded generations until they have been collected, and names one that isn't. Safe on
 * any thread.
 */
final class Graveyard {
  /** Longer than any request's deadline, which may hold a generation until it passes. */
  private static final Duration WAIT = Duration.ofMinutes(2);

  private static final class Grave {
    final String id;
    final PluginControl.Generation description;
    final WeakReference<Object> remains;
    final long since;
    volatile boolean lingers;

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
  }

  private final Scheduler clock;
  private final Executor blocking;
  private final Queue<Grave> graves = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isCheckDue = new AtomicBoolean();

  Graveyard(Scheduler clock, Executor blocking) {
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
      clock.after(WAIT, () -> blocking.execute(this::check));
    }
  }

  /** A node with heap to spare may not collect classes for days, so this asks it to. */
  private void check() {
    isCheckDue.set(false);
    if (graves.stream().anyMatch(grave -> !grave.lingers && grave.remains.get() != null)) {
      System.gc();
    }
    graves.removeIf(grave -> grave.remains.get() == null);
    for (Grave grave : graves) {
      if (clock.nanos() - grave.since < WAIT.toNanos()) {
        checkLater();
      } else if (!grave.lingers) {
        grave.lingers = true;
        Plugins.LOG.warn(
            "Plugin {} {} lingers in memory after it was unloaded. Something still refers to its classes,"
                + " such as a thread that it started, or another plugin that it gave an object to",
            grave.id,
            grave.description.version());
      }
    }
  }

  Stream<String> ids() {
    return graves.stream().filter(grave -> grave.remains.get() != null).map(grave -> grave.id);
  }

  Stream<PluginControl.Generation> of(String id) {
    return graves.stream()
        .filter(grave -> grave.id.equals(id) && grave.remains.get() != null)
        .map(
            grave -> {
              PluginControl.Generation was = grave.description;
              return grave.lingers
                  ? new PluginControl.Generation(
                      was.version(), was.hash(), was.loaded(), PluginControl.Phase.LINGERING, 0, 0)
                  : was;
            });
  }
}
