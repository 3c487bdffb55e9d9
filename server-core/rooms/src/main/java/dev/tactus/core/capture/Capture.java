package dev.tactus.core.capture;

import dev.tactus.core.value.Json;

/**
 * A view as it was at the end of a step: a JSON value that refers to none of the game's objects.
 *
 * @param root like each value inside it, one of {@link Null#NULL}, a {@link Boolean}, a {@link
 *     Long} that a double can hold, a finite {@link Double}, a {@link Literal}, a {@link String}
 *     and a {@link Composite}
 */
public record Capture(Object root) {
  /** The most lists and objects that may be inside each other. */
  public static final int MAX_DEPTH = 512;

  /** The most values that a view may have, at all levels together. */
  public static final int MAX_VALUES = 1 << 22;

  /** The greatest whole number that every client reads exactly. */
  public static final long MAX_WHOLE = (1L << 53) - 1;

  /** JSON's null. */
  public enum Null {
    NULL
  }

  /** A number that only its text can give exactly. */
  public record Literal(String json) {}

  /** Throws {@link dev.tactus.core.value.BadValueException} if it isn't one JSON value. */
  public static Capture parse(Json json) {
    return new Capture(CaptureJson.parse(json.json()));
  }

  public Json toJson() {
    return CaptureJson.write(json -> CaptureJson.write(root, json));
  }

  /** Records hold digests of this, so it must never change. */
  public long hash() {
    return Hashing.of(root);
  }

  /** How many values it has. */
  public int size() {
    return root instanceof Composite composite ? composite.valueCount() : 1;
  }

  static boolean isSafe(long number) {
    return number >= -MAX_WHOLE && number <= MAX_WHOLE;
  }
}
