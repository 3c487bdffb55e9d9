package dev.tactus.core.snapshot;

import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a literal the type that its field has in another build, if that loses nothing. */
final class Conversions {
  private static final Map<Class<?>, Function<BigDecimal, Number>> NUMBERS =
      Map.of(
          Byte.class, BigDecimal::byteValue,
          Short.class, BigDecimal::shortValue,
          Integer.class, BigDecimal::intValue,
          Long.class, BigDecimal::longValue,
          Float.class, BigDecimal::floatValue,
          Double.class, BigDecimal::doubleValue,
          BigInteger.class, BigDecimal::toBigInteger,
          BigDecimal.class, number -> number);

  private Conversions() {}

  static @Nullable Object exactly(@Nullable Object literal, Class<?> type) {
    Class<?> wanted = type.isPrimitive() ? ClassUtil.wrapperType(type) : type;
    if (literal == null ? !type.isPrimitive() : wanted.isInstance(literal)) {
      return literal;
    }
    Function<BigDecimal, Number> conversion = NUMBERS.get(wanted);
    if (literal instanceof Number && conversion != null) {
      BigDecimal value = new BigDecimal(literal.toString());
      Number converted = conversion.apply(value);
      if (new BigDecimal(converted.toString()).compareTo(value) == 0) {
        return converted;
      }
    }
    throw misfit(literal == null ? "null" : "this " + literal.getClass().getSimpleName(), type);
  }

  static List<@Nullable Object> elementsOf(Object primitiveArray) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(primitiveArray); i++) {
      elements.add(Array.get(primitiveArray, i));
    }
    return elements;
  }

  static SnapshotException misfit(String value, Class<?> wanted) {
    return new SnapshotException(value + " doesn't fit the new build's " + wanted.getTypeName());
  }
}
