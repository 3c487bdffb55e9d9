package dev.tactus.bench;

import java.io.IOException;

/**
 * Finds the greatest size that passes. It grows the size by half until one fails, and then bisects.
 */
record SteppedSearch(int first, int most) {
  /** The search ends once the gap is this share of the size that failed. */
  private static final double PRECISION = 0.1;

  /** Tries one size. */
  interface Step {
    boolean holds(int size) throws IOException, InterruptedException;
  }

  /** Returns a size that was seen to hold, or 0 if none did. */
  int greatest(Step step) throws IOException, InterruptedException {
    int held = 0;
    int size = first;
    while (step.holds(size)) {
      if (size == most) {
        return most;
      }
      held = size;
      size = Math.min(most, size + (size + 1) / 2);
    }
    int failed = size;
    while (failed - held > Math.max(1, PRECISION * failed)) {
      int middle = (held + failed) / 2;
      if (step.holds(middle)) {
        held = middle;
      } else {
        failed = middle;
      }
    }
    return held;
  }
}
