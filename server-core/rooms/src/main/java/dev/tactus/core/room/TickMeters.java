package dev.tactus.core.room;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** The meter {@code room_ticks}. A tick is on time if it ends before the next is due. */
record TickMeters(Counter onTime, Counter late, Counter skipped) {
  TickMeters(MeterRegistry meters) {
    this(count(meters, "on_time"), count(meters, "late"), count(meters, "skipped"));
  }

  private static Counter count(MeterRegistry meters, String timing) {
    return meters.counter("room_ticks", "timing", timing);
  }
}
