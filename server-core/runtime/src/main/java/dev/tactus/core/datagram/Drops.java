package dev.tactus.core.datagram;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Counts the packets and messages that are dropped. Anyone can cause them, so none is logged. */
public final class Drops {
  public enum Reason {
    TRUNCATED,
    OVERSIZED,
    /** No ticket or channel has its name. */
    UNKNOWN,
    FORGED,
    REPLAYED,
    MALFORMED,
    OVER_RATE,
    /** A message of the server's that the path had no room for. */
    SLOW_PATH
  }

  private final Map<Reason, Counter> counters = new EnumMap<>(Reason.class);

  Drops(MeterRegistry meters) {
    for (Reason reason : Reason.values()) {
      counters.put(
          reason,
          meters.counter("datagrams_dropped", "reason", reason.name().toLowerCase(Locale.ROOT)));
    }
  }

  public void count(Reason reason) {
    requireNonNull(counters.get(reason)).increment();
  }
}
