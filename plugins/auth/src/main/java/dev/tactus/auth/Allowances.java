package dev.tactus.auth;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** So many tries for each key, which come back evenly over a window. */
final class Allowances {
  private final Duration window;
  private final Duration perTry;
  private final Map<String, Instant> wholeAgainAt;

  /** With {@code tries} at 0 there is no limit. */
  Allowances(int tries, Duration window) {
    this.window = window;
    this.perTry = tries == 0 ? Duration.ZERO : window.dividedBy(tries);
    this.wholeAgainAt = new Recent<>();
  }

  /** How long until this key has a try; zero or less if it has one now. */
  Duration delay(String key, Instant now) {
    return Duration.between(now, afterTry(key, now)).minus(window);
  }

  void take(String key, Instant now) {
    if (!perTry.isZero()) {
      wholeAgainAt.put(key, afterTry(key, now));
    }
  }

  void giveBack(String key, Instant takenAt) {
    wholeAgainAt.computeIfPresent(
        key, (same, at) -> at.minus(perTry).isAfter(takenAt) ? at.minus(perTry) : null);
  }

  private Instant afterTry(String key, Instant now) {
    Instant whole = wholeAgainAt.getOrDefault(key, now);
    return (whole.isAfter(now) ? whole : now).plus(perTry);
  }
}
