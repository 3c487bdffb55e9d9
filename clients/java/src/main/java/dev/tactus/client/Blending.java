package dev.tactus.client;

import java.util.List;
import java.util.Set;

/**
 * Which numbers change smoothly, in a {@link Prediction} or an {@link Interpolation}. A name counts
 * at any depth, and that of a list or an object stands for every number in it. Each method changes
 * this object, and returns it; a room reads it once.
 */
public final class Blending {
  Set<String> blended = Set.of("x", "y", "z");
  Set<String> angles = Set.of();
  double fullTurn = 2 * Math.PI;

  /** Blends x, y and z. */
  public Blending() {}

  /** Blends these fields, in place of x, y and z. */
  public Blending blended(String... names) {
    blended = Set.copyOf(List.of(names));
    return this;
  }

  /** Also blends these, the short way round. */
  public Blending angles(String... names) {
    angles = Set.copyOf(List.of(names));
    return this;
  }

  /** 360 for angles in degrees. By default it is 2π. */
  public Blending fullTurn(double turn) {
    if (!(turn > 0 && Double.isFinite(turn))) {
      throw new IllegalArgumentException("fullTurn must be above 0, not " + turn);
    }
    fullTurn = turn;
    return this;
  }
}
