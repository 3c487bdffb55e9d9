package dev.tactus.spi;

import dev.tactus.api.Internal;
import java.math.BigDecimal;

/**
 * Rounds numbers to a multiple of a decimal step, which is {@code units / power}.
 *
 * @param power a power of ten
 */
@Internal
public record Rounding(double units, double power) {
  /** Leaves each number as it is. */
  public static final Rounding NONE = new Rounding(0, 1);

  private static final int MOST_PLACES = 13;

  /**
   * The step is read as a float, so that {@code 0.01f} means a hundredth too. Throws {@link
   * IllegalArgumentException} if it isn't above 0.
   */
  public static Rounding to(double step) {
    if (!(step > 0 && Double.isFinite(step))) {
      throw new IllegalArgumentException("a precision is above 0, not " + step);
    }
    for (int places = 0; places <= MOST_PLACES; places++) {
      double power = BigDecimal.TEN.pow(places).doubleValue();
      double units = Math.rint(step * power);
      if (units > 0 && (float) (units / power) == (float) step) {
        return new Rounding(units, power);
      }
    }
    return NONE; // A client couldn't tell so fine a step from none.
  }

  /** Whether it leaves each number as it is. */
  public boolean isNone() {
    return units == 0;
  }

  /** This, or the other if this is {@link #NONE}. */
  public Rounding or(Rounding otherwise) {
    return isNone() ? otherwise : this;
  }

  /** The double that is nearest to the rounded decimal, so that it prints as that decimal. */
  public double apply(double number) {
    double scaled = number * power;
    if (isNone() || !(Math.abs(scaled) < 0x1p53)) {
      return number;
    }
    return Math.rint(scaled / units) * units / power + 0.0; // Adding 0 turns -0 into 0.
  }
}
