package dev.tactus.client;

import java.util.ArrayDeque;
import java.util.Deque;

/** The highest sample of each of the last few seconds that had any. */
final class Peaks {
  private static final int SECONDS = 5;

  private final Deque<Double> peaks = new ArrayDeque<>();
  private double secondEnds = Double.NEGATIVE_INFINITY;
  private double usual;

  void add(double sample, double nowMillis) {
    if (nowMillis < secondEnds) {
      peaks.add(Math.max(peaks.removeLast(), sample));
    } else {
      secondEnds = nowMillis + 1000;
      peaks.add(sample);
    }
    if (peaks.size() > SECONDS) {
      peaks.remove();
    }
    usual = peaks.stream().sorted().toList().get(peaks.size() / 2);
  }

  /** The median peak, or 0. One stall doesn't move it, and trouble that keeps coming back does. */
  double usual() {
    return usual;
  }
}
