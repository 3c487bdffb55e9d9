package dev.tactus.core.capture;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * How a game weighs one player's entities.
 *
 * @param membersAt is given a map or list of entities and its path, and returns one like it
 * @param weight is given each member of that
 */
public record Scale(
    BiFunction<Object, List<Object>, ?> membersAt, ToDoubleFunction<Object> weight) {
  public static Scale ofEach(ToDoubleFunction<Object> weight) {
    return new Scale((entities, path) -> entities, weight);
  }

  /** {@code weights} returns a map or list of numbers. */
  public static Scale byPath(Function<List<Object>, ?> weights) {
    return new Scale((entities, path) -> weights.apply(path), one -> ((Number) one).doubleValue());
  }
}
