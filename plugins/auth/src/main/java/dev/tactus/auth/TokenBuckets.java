package dev.tactus.auth;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A token bucket for each key: a number of tries, which refill evenly over a window. */
final class TokenBuckets {
  private final Duration window;
  private final Duration perTry;
  private final Map<String, Instant> fullAt;

  /** With {@code tries} at 0 there is no limit. */
  TokenBuckets(int tries, Duration window) {
    this.window = window;
    this.perTry = tries == 0 ? Duration.ZERO : window.dividedBy(tries);
    this.fullAt = new LruMap<>();
  }

  /** How long until this key has a try; zero or less if it has one now. */
  Duration delay(String key, Instant now) {
    return Duration.between(now, afterTry(key, now)).minus(window);
  }

  void take(String key, Instant now) {
    if (!perTry.isZero()) {
      fullAt.put(key, afterTry(key, now));
    }
  }

  void giveBack(String key, Instant takenAt) {
    fullAt.computeIfPresent(
        key, (same, at) -> at.minus(perTry).isAfter(takenAt) ? at.minus(perTry) : null);
  }

  private Instant afterTry(String key, Instant now) {
    Instant whole = fullAt.getOrDefault(key, now);
    return (whole.isAfter(now) ? whole : now).plus(perTry);
  }
}
