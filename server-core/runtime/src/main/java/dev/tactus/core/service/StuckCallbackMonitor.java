package dev.tactus.core.service;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches for callbacks that don't return. Their workers are replaced, so that other services go
 * on, and after 5 s they are reported with their stacks. It runs on the clock's thread.
 */
final class StuckCallbackMonitor {
  static final Duration INTERVAL = Duration.ofMillis(250);

  /** How many replaced workers may still be in their callbacks. */
  static final int MOST_REPLACED = 256;

  private static final Duration STUCK_AFTER = Duration.ofSeconds(5);

  /** By now a room's callback has been aborted, so what is left will not return. */
  private static final Duration LOST_AFTER = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger("monitor");

  private record Observation(long callback, long since, boolean isReported) {}

  private final WorkerPool pool;
  private final Scheduler clock;

  private final Map<Worker, Observation> observations = new HashMap<>();
  private volatile long lostThreads;

  StuckCallbackMonitor(WorkerPool pool, Scheduler clock) {
    this.pool = pool;
    this.clock = clock;
  }

  void check() {
    long now = clock.nanos();
    pool.replaced.removeIf(worker -> !worker.isAlive() && observations.remove(worker) != null);
    for (Worker worker : pool.replaced) {
      worker.handOverQueue();
      observe(worker, now);
    }
    for (Worker worker : pool.workers) {
      if (observe(worker, now) && pool.replaced.size() < MOST_REPLACED) {
        pool.replace(worker);
      }
    }
    lostThreads =
        observations.values().stream()
            .filter(seen -> now - seen.since() >= LOST_AFTER.toNanos())
            .count();
  }

  /** Returns whether the worker is in the same callback as at the last check. */
  private boolean observe(Worker worker, long now) {
    Mailbox mailbox = worker.current();
    long callback = worker.callbacks();
    Observation last = observations.get(worker);
    if (mailbox == null || last == null || last.callback() != callback) {
      observations.put(worker, new Observation(mailbox == null ? -1 : callback, now, false));
      return false;
    }
    if (!last.isReported() && now - last.since() >= STUCK_AFTER.toNanos()) {
      observations.put(worker, new Observation(callback, last.since(), true));
      Throwable stack = new Throwable("where it is now");
      stack.setStackTrace(worker.getStackTrace());
      LOG.warn(
          "{} has been in one callback for {} s", mailbox.label(), STUCK_AFTER.toSeconds(), stack);
      mailbox.onStuck(List.of(stack.getStackTrace()), () -> worker.abort(callback));
    }
    return true;
  }

  /** Safe on any thread. */
  Optional<String> trouble() {
    long lost = lostThreads;
    return lost < pool.workers.size()
        ? Optional.empty()
        : Optional.of(
            lost + " callbacks have been stuck for over a minute; the log has their stacks");
  }
}
