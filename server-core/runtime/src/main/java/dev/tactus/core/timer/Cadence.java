package dev.tactus.core.timer;

/** Beats at a rate, against absolute deadlines, so that 30 Hz is 30 and not 30.3. */
public final class Cadence {
  private static final long SECOND = 1_000_000_000;

  private final int hertz;
  private final long origin;
  private long beat = 1;

  /** The first beat is one interval after {@code origin}. */
  public Cadence(int hertz, long origin) {
    this.hertz = hertz;
    this.origin = origin;
  }

  /** When the next beat is due. */
  public long deadline() {
    return origin + timeOf(beat, hertz);
  }

  /**
   * Moves past the beat that is due. After a stall it skips the missed beats, and leaves at least
   * half an interval before the next.
   */
  public void advance(long now) {
    beat++;
    if (deadline() <= now) {
      long elapsed = now - origin + interval() / 2;
      beat = elapsed / SECOND * hertz + elapsed % SECOND * hertz / SECOND + 1;
    }
  }

  public long interval() {
    return SECOND / hertz;
  }

  /** The nanoseconds that {@code beats} take. */
  public static long timeOf(long beats, int hertz) {
    return beats / hertz * SECOND + beats % hertz * SECOND / hertz;
  }
}
