package dev.tactus.lua.vm;

import java.math.BigDecimal;

/**
 * Rounds floats to a multiple of {@code units / power}, as the API's annotation does in Java.
 *
 * @param power a power of ten
 */
public record Precision(double units, double power) {
  private static final int MOST_PLACES = 9;

  /** Throws {@link IllegalArgumentException} for a step that isn't a short decimal above 0. */
  public static Precision of(double step) {
    for (int places = 0; places <= MOST_PLACES && step > 0 && Double.isFinite(step); places++) {
      double power = BigDecimal.TEN.pow(places).doubleValue();
      if (Math.rint(step * power) / power == step) {
        return new Precision(Math.rint(step * power), power);
      }
    }
    throw new IllegalArgumentException(
        "a precision is above 0, with at most " + MOST_PLACES + " decimal places, not " + step);
  }

  /** Gives the float that is nearest to the rounded decimal. Adding 0 turns -0 into 0. */
  double round(double number) {
    double scaled = number * power;
    return Math.abs(scaled) < 0x1p53 ? Math.rint(scaled / units) * units / power + 0.0 : number;
  }
}
