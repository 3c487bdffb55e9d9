package dev.tactus.auth;

import dev.tactus.api.TactusException;
import java.time.Duration;

/** The conf's section {@code plugins.auth}. */
record Settings(Guest guest, Password password, JwtSettings jwt) {
  record Guest(boolean enabled) {}

  record Password(boolean enabled, int minLength, int cost, int threads, int queue, Tries tries) {
    Password {
      requireWithin("min_length", minLength, 1, 64);
      requireWithin("cost", cost, 4, 16);
      requireWithin("threads", threads, 1, 8); // Half of the node's pool for blocking work.
      requireWithin("queue", queue, 0, 10_000);
    }
  }

  record Tries(Duration window, int perNameAndAddress, int perName, int perAddress) {
    Tries {
      if (window.toSeconds() < 1) {
        throw new IllegalArgumentException("window must be 1s or more");
      }
      requireWithin("per_name_and_address", perNameAndAddress, 0, 1_000_000);
      requireWithin("per_name", perName, 0, 1_000_000);
      requireWithin("per_address", perAddress, 0, 1_000_000);
    }
  }

  /** A disabled method gives the same answer as one that doesn't exist. */
  static TactusException switchedOff() {
    return new TactusException(401, "unknown_method", "This server has no such login method.");
  }

  private static void requireWithin(String key, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          key + " must be from " + least + " to " + most + ", not " + value);
    }
  }
}
