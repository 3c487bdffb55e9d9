package dev.tactus.bench.lossy;

/**
 * What some players have had.
 *
 * @param nanos the time for which they played, added up
 * @param states the new states that they decoded
 * @param statesOnConnection those of them that came on the WebSocket
 * @param inputs their inputs that a state included
 */
public record Counts(
    long nanos, long nanosInGaps, long states, long statesOnConnection, long inputs) {
  Counts plus(Counts other) {
    return add(1, other);
  }

  Counts minus(Counts other) {
    return add(-1, other);
  }

  private Counts add(int sign, Counts other) {
    return new Counts(
        nanos + sign * other.nanos,
        nanosInGaps + sign * other.nanosInGaps,
        states + sign * other.states,
        statesOnConnection + sign * other.statesOnConnection,
        inputs + sign * other.inputs);
  }

  public double ticksDue() {
    return (double) nanos / ShipPlayer.TICK.toNanos();
  }

  public double percentInGaps() {
    return 100.0 * nanosInGaps / nanos;
  }
}
