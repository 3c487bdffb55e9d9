package dev.tactus.core.session;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** The meter {@code requests}, by route and code. Safe on any thread. */
public final class RequestCounts {
  private final MeterRegistry meters;

  /** Counts all requests with no route together, or a client could create any number of meters. */
  final OfRoute unrouted;

  RequestCounts(MeterRegistry meters) {
    this.meters = meters;
    this.unrouted = of("none");
  }

  OfRoute of(String route) {
    return new OfRoute(meters, route, meters.counter("requests", "route", route, "code", "200"));
  }

  /** The counts of one route. */
  public record OfRoute(MeterRegistry meters, String route, Counter successes) {
    void count(int code) {
      (code == 200 ? successes : meters.counter("requests", "route", route, "code", "" + code))
          .increment();
    }
  }
}
