package dev.tactus.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Rounds a field's floats and doubles in all that clients are sent. A rounded number takes about 2
 * bytes in a room's state instead of 9, and a change that the rounding hides takes none.
 *
 * <pre>{@code
 * record Ship(@Precision(0.01) double x, @Precision(0.01) double y) {}
 * }</pre>
 *
 * <p>It covers the numbers inside the field too, as in a list or a vector. On a class, it covers
 * all fields. The nearest one counts. Whole numbers are never rounded, nor is what the server keeps
 * or passes between services.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE})
public @interface Precision {
  /**
   * Numbers are rounded to a multiple of this. It is above 0, and a short decimal takes the fewest
   * bytes.
   */
  double value();
}
