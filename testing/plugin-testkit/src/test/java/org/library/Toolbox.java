package org.library;

import java.util.Collection;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/** A library that a game bundles. */
public final class Toolbox {
  private static final Random RANDOM = new Random();
  private static int lastNumber;
  private static int lastSquare;

  private Toolbox() {}

  public static <T> Set<T> distinct(Collection<T> all) {
    return new HashSet<>(all);
  }

  public static long now() {
    return System.currentTimeMillis();
  }

  public static long roll() {
    return RANDOM.nextLong();
  }

  /** Has a private cache, of a shape that nobody would recognise. */
  public static synchronized int square(int number) {
    if (number != lastNumber) {
      lastNumber = number;
      lastSquare = number * number;
    }
    return lastSquare;
  }
}
