package dev.tactus.core.config;

import java.time.Duration;

/** The range checks of the conf's records. */
final class Range {
  private Range() {}

  static void check(String key, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          key + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  static void atLeast(String key, long value, long least) {
    if (value < least) {
      throw new IllegalArgumentException(key + " must be " + least + " or more, not " + value);
    }
  }

  static void positive(String key, Duration value) {
    if (value.isZero() || value.toDays() > 365) {
      throw new IllegalArgumentException(key + " must be more than 0, and at most 365d");
    }
  }
}
