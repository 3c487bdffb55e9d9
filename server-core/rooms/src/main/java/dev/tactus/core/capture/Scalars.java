package dev.tactus.core.capture;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tactus.api.Player;
import dev.tactus.core.value.ShownField;
import dev.tactus.core.value.Unicode;
import dev.tactus.spi.Rounding;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Captures numbers and text, with the repairs that their JSON would get. */
final class Scalars {
  enum Flaw {
    NOT_FINITE,
    BEYOND_A_DOUBLE,
    HALF_A_CHARACTER
  }

  private final Consumer<Flaw> onFlaw;

  Scalars(Consumer<Flaw> onFlaw) {
    this.onFlaw = onFlaw;
  }

  /** Null if the value is none of the usual scalars. */
  @Nullable Object of(Object value, Rounding rounding) {
    if (value instanceof String text) {
      return text(text);
    } else if (value instanceof Number number) {
      return number(number, rounding);
    } else if (value instanceof Player player) {
      return text(player.id());
    }
    return value instanceof Boolean ? value : null;
  }

  private @Nullable Object number(Number number, Rounding rounding) {
    if (isWhole(number)) {
      return whole(number.longValue());
    } else if (number instanceof Double real) {
      return real(real, rounding);
    } else if (number instanceof Float real) {
      // JSON has 0.1 for the float 0.1f, which would widen to 0.10000000149.
      return real(rounding.isNone() ? asPrinted(real) : real.doubleValue(), rounding);
    }
    return null;
  }

  static boolean isWhole(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  private static double asPrinted(float number) {
    return NumberInput.parseDouble(NumberOutput.toString(number, true), true);
  }

  /** Captures an instance that has only numbers. Returns null if one of them needs a repair. */
  static @Nullable Composite numbers(Object value, Layout layout, Rounding inherited) {
    long[] numbers = new long[layout.fields().size()];
    int reals = 0;
    for (int i = 0; i < numbers.length; i++) {
      ShownField field = layout.fields().get(i);
      if (field.type() == ShownField.Type.WHOLE) {
        numbers[i] = field.getLong(value);
        if (!Capture.isSafe(numbers[i])) {
          return null;
        }
      } else {
        double real = field.getDouble(value);
        if (!Double.isFinite(real)) {
          return null;
        }
        numbers[i] = Double.doubleToLongBits(field.rounding().or(inherited).apply(real));
        reals |= 1 << i;
      }
    }
    return new Composite(layout.keys(), numbers, reals);
  }

  Object whole(long number) {
    if (Capture.isSafe(number)) {
      return number;
    }
    onFlaw.accept(Flaw.BEYOND_A_DOUBLE);
    return new Capture.Literal(Long.toString(number));
  }

  Object real(double number, Rounding rounding) {
    if (Double.isFinite(number)) {
      return rounding.apply(number);
    }
    onFlaw.accept(Flaw.NOT_FINITE);
    return Double.toString(number);
  }

  String text(String text) {
    if (Unicode.isWhole(text)) {
      return text;
    }
    onFlaw.accept(Flaw.HALF_A_CHARACTER);
    return Unicode.repair(text);
  }
}
