package dev.tactus.core.state;

import java.util.stream.LongStream;

/** Finds the doubles that are short decimals, such as 12.34, which travel as whole numbers. */
final class Decimals {
  static final int MAX_SCALE = 13;

  /** With more units than this, a double's own 64 bits are about as short. */
  private static final double MOST_UNITS = 1L << 44;

  private static final double[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MAX_SCALE + 1).asDoubleStream().toArray();

  private Decimals() {}

  /** Whether a client gets exactly this number from its {@link #units} at this scale. */
  static boolean fits(double number, int scale) {
    return Math.abs(number) * POWERS[scale] < MOST_UNITS
        && Double.compare((double) units(number, scale) / POWERS[scale], number) == 0;
  }

  static long units(double number, int scale) {
    return (long) Math.rint(number * POWERS[scale]);
  }

  /**
   * The fewest decimal places that both numbers fit, or one more than the most if there are none.
   */
  static int scaleOf(double one, double other) {
    int scale = 0;
    while (scale <= MAX_SCALE && !(fits(other, scale) && fits(one, scale))) {
      scale++;
    }
    return scale;
  }
}
