package dev.tactus.core.service;

import dev.tactus.core.timer.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs one warning, with the stack, when a service has been in one callback for 5 s. */
final class StuckCallbackMonitor {
  static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration STUCK_AFTER = Duration.ofSeconds(5);
  private static final Logger LOG = LoggerFactory.getLogger("monitor");

  private record Observation(long callback, long since, boolean reported) {}

  private final List<Worker> workers;
  private final Scheduler clock;
  private final Map<Worker, Observation> observations = new HashMap<>();

  StuckCallbackMonitor(List<Worker> workers, Scheduler clock) {
    this.workers = workers;
    this.clock = clock;
  }

  void check() {
    long now = clock.nanos();
    for (Worker worker : workers) {
      String service = worker.currentLabel();
      long callback = worker.callbacks();
      Observation last = observations.get(worker);
      if (service == null || last == null || last.callback() != callback) {
        observations.put(worker, new Observation(callback, now, false));
      } else if (!last.reported() && now - last.since() >= STUCK_AFTER.toNanos()) {
        observations.put(worker, new Observation(callback, last.since(), true));
        Throwable stack = new Throwable("where it is now");
        stack.setStackTrace(worker.getStackTrace());
        LOG.warn("{} has been in one callback for {} s", service, STUCK_AFTER.toSeconds(), stack);
      }
    }
  }
}
