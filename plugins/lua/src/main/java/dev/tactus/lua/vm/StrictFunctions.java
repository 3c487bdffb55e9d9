package dev.tactus.lua.vm;

/** The functions that C libraries round differently, numbered as in {@code strict_math.lua}. */
final class StrictFunctions {
  private StrictFunctions() {}

  static double apply(int function, double x, double y) {
    return switch (function) {
      case 1 -> StrictMath.sin(x);
      case 2 -> StrictMath.cos(x);
      case 3 -> StrictMath.tan(x);
      case 4 -> StrictMath.asin(x);
      case 5 -> StrictMath.acos(x);
      case 6 -> StrictMath.sinh(x);
      case 7 -> StrictMath.cosh(x);
      case 8 -> StrictMath.tanh(x);
      case 9 -> StrictMath.exp(x);
      case 10 -> StrictMath.log10(x);
      case 11 -> StrictMath.atan2(x, y);
      case 12 -> log(x, y);
      default -> StrictMath.pow(x, y);
    };
  }

  /** As in Lua, a power of 2 or of 10 has a whole logarithm to that base. */
  private static double log(double x, double base) {
    if (base == Math.E) {
      return StrictMath.log(x);
    } else if (base == 10) {
      return StrictMath.log10(x);
    }
    double ratio = StrictMath.log(x) / StrictMath.log(base);
    return base == 2 && StrictMath.pow(2, Math.rint(ratio)) == x ? Math.rint(ratio) : ratio;
  }
}
