package dev.tactus.packets;

/** The share of lost packets among roughly the last two hundred. */
final class LossRate {
  private static final double WINDOW = 200;

  private double expected;
  private double lost;

  /** A packet that comes late is counted as arrived and not as expected, which undoes its loss. */
  void add(long expectedNow, long arrivedNow) {
    expected += (double) expectedNow;
    lost = Math.max(0, lost + (double) (expectedNow - arrivedNow));
    if (expected > WINDOW) {
      lost *= WINDOW / expected;
      expected = WINDOW;
    }
  }

  double share() {
    return expected == 0 ? 0 : lost / expected;
  }
}
