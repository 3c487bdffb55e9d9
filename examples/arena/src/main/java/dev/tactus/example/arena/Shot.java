package dev.tactus.example.arena;

import dev.tactus.api.Precision;
import java.util.List;

/**
 * A beam, which passes through all that it hits.
 *
 * @param number counts its ship's shots, so that a client can tell a new one
 * @param angle in radians
 * @param hits the slots of the ships that it hit
 */
record Shot(int number, @Precision(0.01) double angle, List<Integer> hits) {
  static final int RANGE = 450;

  /** As wide as the ring that is drawn around a ship. */
  private static final int TARGET_RADIUS = Ship.RADIUS + 5;

  /** Whether a beam at this angle hits a ship that is so far from the shooter. */
  static boolean reaches(double angle, double x, double y) {
    double along = x * StrictMath.cos(angle) + y * StrictMath.sin(angle);
    double aside = y * StrictMath.cos(angle) - x * StrictMath.sin(angle);
    return along >= 0 && along <= RANGE + TARGET_RADIUS && Math.abs(aside) <= TARGET_RADIUS;
  }
}
