package dev.tactus.simulation.world;

import org.jspecify.annotations.Nullable;

/** A run has broken one of the cluster's promises. */
public final class Violation extends AssertionError {
  private static final long serialVersionUID = 1;

  Violation(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
