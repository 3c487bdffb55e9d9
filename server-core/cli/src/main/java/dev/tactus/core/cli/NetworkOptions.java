package dev.tactus.core.cli;

import dev.tactus.core.badnetwork.NetworkConditions;
import dev.tactus.core.config.ConfException;
import dev.tactus.core.config.Scalars;
import java.math.BigDecimal;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of {@code dev} that give its clients a bad network. */
final class NetworkOptions {
  @Option(
      names = "--latency",
      paramLabel = "TIME",
      description = "Adds this to each client's round trip, as in --latency 150ms.")
  private String latency = "0";

  @Option(
      names = "--jitter",
      paramLabel = "TIME",
      description = "Makes each round trip longer or shorter by up to this.")
  private String jitter = "0";

  @Option(
      names = "--loss",
      paramLabel = "PERCENT",
      description = "Loses this share of packets each way, as in --loss 10%%.")
  private String loss = "0";

  NetworkConditions conditions() {
    try {
      return new NetworkConditions(time("--latency", latency), time("--jitter", jitter), share());
    } catch (IllegalArgumentException outOfRange) {
      throw new ConfException("--" + outOfRange.getMessage());
    }
  }

  private static Duration time(String flag, String text) {
    try {
      return Scalars.duration(text);
    } catch (IllegalArgumentException | ArithmeticException wrong) {
      throw new ConfException(
          flag + " takes a time with its unit, such as 150ms, not '" + text + "'");
    }
  }

  /** A bare number is refused, since 0.5 could mean a half or half a percent. */
  private double share() {
    if (!loss.matches("0|\\d+(\\.\\d+)?%")) {
      throw new ConfException("--loss takes a percentage, such as 10%, not '" + loss + "'");
    }
    return new BigDecimal(loss.replace("%", "")).movePointLeft(2).doubleValue();
  }
}
