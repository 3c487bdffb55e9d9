package dev.tactus.core.load;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/**
 * How a run went.
 *
 * @param lag the furthest that the bots themselves fell behind their schedule
 * @param unseated messages that were not sent, since their bot had no seat
 * @param inputsDropped numbered inputs that a client refused, as when 128 were pending
 * @param errors of joins and of messages
 */
public record Report(
    int bots,
    Duration time,
    Duration lag,
    long joins,
    long sent,
    long succeeded,
    long unseated,
    long inputsSent,
    long inputsDropped,
    Map<Problem, Long> errors,
    Histogram micros) {

  record Problem(int code, String reason) {
    String name() {
      return code + " " + reason;
    }
  }

  /**
   * A game's refusals aren't faults: a new room draws other random numbers, so the recorded moves
   * may not be legal in it.
   */
  public boolean hasFault() {
    return errors.keySet().stream()
            .anyMatch(problem -> problem.code() >= 500 || problem.code() == 429)
        || (succeeded == 0 && (sent > 0 || joins == 0));
  }

  public String progress() {
    long failed = errors.values().stream().mapToLong(Long::longValue).sum();
    return "%s s: %s messages sent, %s errors".formatted(time.toSeconds(), sent, failed);
  }

  public List<String> lines() {
    return List.of(
        String.format(Locale.ROOT, "bots      %d, for %.1f s; %d joins", bots, seconds(), joins),
        String.format(
            Locale.ROOT,
            "messages  %d sent, %d succeeded, %d not sent for want of a seat",
            sent,
            succeeded,
            unseated),
        String.format(Locale.ROOT, "inputs    %d sent, %d dropped", inputsSent, inputsDropped),
        String.format(Locale.ROOT, "rate      %.1f a second", sent / seconds()),
        "errors    " + describe(errorsByName(), "%2$d of %1$s"),
        "latency   " + describe(latencyMillis(), "%s %.2f ms"),
        String.format(
            Locale.ROOT, "lag       the bots ran at most %.2f ms behind", lag.toNanos() / 1e6));
  }

  public String json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("bots", bots).put("seconds", seconds()).put("joins", joins).put("sent", sent);
    json.put("succeeded", succeeded).put("unseated", unseated).put("rate", sent / seconds());
    json.put("inputs", inputsSent).put("inputs_dropped", inputsDropped);
    errorsByName().forEach(json.putObject("errors")::put);
    latencyMillis().forEach(json.putObject("latency_ms")::put);
    return json.put("lag_ms", lag.toNanos() / 1e6).toString();
  }

  private double seconds() {
    return Math.max(1, time.toMillis()) / 1e3;
  }

  private Map<String, Long> errorsByName() {
    Map<String, Long> named = new TreeMap<>();
    errors.forEach((problem, count) -> named.put(problem.name(), count));
    return named;
  }

  private Map<String, Double> latencyMillis() {
    Map<String, Double> millis = new LinkedHashMap<>();
    if (micros.getTotalCount() > 0) {
      for (String percent : List.of("50", "90", "99", "99.9")) {
        millis.put("p" + percent, micros.getValueAtPercentile(Double.parseDouble(percent)) / 1e3);
      }
      millis.put("max", micros.getMaxValue() / 1e3);
    }
    return millis;
  }

  private static String describe(Map<String, ?> figures, String each) {
    StringJoiner all = new StringJoiner(", ").setEmptyValue("none");
    figures.forEach((name, figure) -> all.add(String.format(Locale.ROOT, each, name, figure)));
    return all.toString();
  }
}
