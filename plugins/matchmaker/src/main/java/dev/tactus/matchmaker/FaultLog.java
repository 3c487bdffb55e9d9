package dev.tactus.matchmaker;

import dev.tactus.api.service.ServiceContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;

/** Counts what goes wrong with games' rules and rooms, and logs it without flooding. */
final class FaultLog {
  static final String METER = "matchmaker_faults";
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final ServiceContext context;
  private final LongConsumer count;
  private final Set<String> quietKinds = new HashSet<>();

  FaultLog(ServiceContext context) {
    this.context = context;
    this.count = context.plugin().metrics().counter(METER);
  }

  void report(String kind, String what) {
    count.accept(1);
    if (quietKinds.add(kind)) {
      context.plugin().log().warn("Can't match for '{}': {}", kind, what);
      context.timers().after(QUIET, () -> quietKinds.remove(kind));
    }
  }
}
