package dev.tactus.core.value;

import java.math.BigDecimal;

/**
 * Rounds numbers to a multiple of a decimal step, which is {@code units / power}.
 *
 * @param power a power of ten
 */
public record Rounding(double units, double power) {
  public static final Rounding NONE = new Rounding(0, 1);

  private static final int MOST_PLACES = 9;

  /** Throws {@link IllegalArgumentException} for a step that isn't a short decimal above 0. */
  public static Rounding to(double step) {
    for (int places = 0; places <= MOST_PLACES; places++) {
      double power = BigDecimal.TEN.pow(places).doubleValue();
      double units = Math.rint(step * power);
      if (step > 0 && Double.isFinite(step) && units / power == step) {
        return new Rounding(units, power);
      }
    }
    throw new IllegalArgumentException(
        "a precision is above 0, with at most " + MOST_PLACES + " decimal places, not " + step);
  }

  public boolean isNone() {
    return units == 0;
  }

  public Rounding or(Rounding otherwise) {
    return isNone() ? otherwise : this;
  }

  /** The double that is nearest to the rounded decimal, so that it prints as that decimal. */
  public double apply(double number) {
    double scaled = number * power;
    if (isNone() || !(Math.abs(scaled) < ValueGenerator.SAFE_INTEGERS)) {
      return number;
    }
    return Math.rint(scaled / units) * units / power + 0.0; // Adding 0 turns -0 into 0.
  }
}
