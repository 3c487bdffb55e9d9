package dev.tactus.matchmaker;

import java.time.Duration;

/** The section {@code plugins.matchmaker} of the conf; defaults.yaml explains each key. */
record Settings(
    Duration interval,
    Duration timeout,
    Duration fillTime,
    double window,
    double windowGrowth,
    double maxWindow,
    int maxTickets) {
  Settings {
    require(interval.toMillis() >= 10, "interval must be 10ms or more");
    require(timeout.compareTo(interval) > 0, "timeout must be longer than interval");
    require(window >= 0, "window must be 0 or more");
    require(windowGrowth >= 0, "window_growth must be 0 or more");
    require(maxWindow >= window, "max_window must be no less than window");
    require(maxTickets >= 1, "max_tickets must be 1 or more");
  }

  double windowAfter(Duration waited) {
    return Math.min(maxWindow, window + windowGrowth * waited.toMillis() / 1000);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
