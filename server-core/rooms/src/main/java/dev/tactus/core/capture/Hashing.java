package dev.tactus.core.capture;

/**
 * The hash of a captured value. It depends on the value's JSON alone, and is part of the record's
 * format. It detects accidents, so equal hashes never count as proof of equal values.
 */
final class Hashing {
  static final long LIST = 1;
  static final long OBJECT = 2;

  private static final long REAL = 3;
  private static final long TEXT = 4;
  private static final long LITERAL = 5;
  private static final long CONSTANT = 6;

  /** An odd number with no pattern in its bits: 2^64 over the golden ratio. */
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Hashing() {}

  static long of(Object value) {
    if (value instanceof Long number) {
      return number;
    } else if (value instanceof Composite composite) {
      return composite.hash();
    } else if (value instanceof String text) {
      return add(TEXT, text.hashCode());
    } else if (value instanceof Double number) {
      return ofReal(Double.doubleToLongBits(number));
    } else if (value instanceof Capture.Literal number) {
      return add(LITERAL, number.json().hashCode());
    }
    return add(CONSTANT, value instanceof Boolean flag ? (flag ? 2 : 1) : 0);
  }

  static long ofReal(long bits) {
    return add(REAL, bits);
  }

  static long add(long sum, long next) {
    long mixed = (sum * MULTIPLIER + next) * MULTIPLIER;
    return mixed ^ (mixed >>> 32);
  }
}
