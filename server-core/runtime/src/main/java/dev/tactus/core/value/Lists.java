package dev.tactus.core.value;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to the immutable lists that concurrent maps hold. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Gives null in place of an empty list, which takes the entry out of its map. */
  public static <T> @Nullable List<T> withoutOrNull(List<T> all, Predicate<T> unwanted) {
    List<T> rest = all.stream().filter(unwanted.negate()).toList();
    return rest.isEmpty() ? null : rest;
  }
}
