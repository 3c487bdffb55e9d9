package dev.tactus.core.badnetwork;

import java.math.BigDecimal;
import java.time.Duration;

/**
 * How bad a network is.
 *
 * @param latency is added to the round trip, half of it each way
 * @param jitter the most by which a round trip is longer or shorter than that
 * @param loss the share of packets that are lost, each way
 */
public record NetworkConditions(Duration latency, Duration jitter, double loss) {
  private static final Duration MAX_DELAY = Duration.ofSeconds(5);

  /** With much more than this, a connection would stall for minutes. */
  private static final double MAX_LOSS = 0.9;

  public static final NetworkConditions PERFECT =
      new NetworkConditions(Duration.ZERO, Duration.ZERO, 0);

  /** The message of an {@link IllegalArgumentException} begins with the component's name. */
  public NetworkConditions {
    requireDelay("latency", latency);
    requireDelay("jitter", jitter);
    if (!(loss >= 0 && loss <= MAX_LOSS)) {
      throw new IllegalArgumentException("loss must be from 0% to 90%, not " + percent(loss));
    }
  }

  private static void requireDelay(String name, Duration time) {
    if (time.isNegative() || time.compareTo(MAX_DELAY) > 0) {
      throw new IllegalArgumentException(
          name + " must be from 0 to 5 s, not " + time.toMillis() + " ms");
    }
  }

  private static String percent(double share) {
    return Double.isFinite(share)
        ? BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%"
        : String.valueOf(share);
  }

  public boolean isPerfect() {
    return latency.isZero() && jitter.isZero() && loss == 0;
  }

  @Override
  public String toString() {
    return "%d ms of latency, %d ms of jitter, %s loss"
        .formatted(latency.toMillis(), jitter.toMillis(), percent(loss));
  }
}
