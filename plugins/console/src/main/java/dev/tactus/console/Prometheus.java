package dev.tactus.console;

import dev.tactus.api.Metrics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes readings in Prometheus's text format. */
final class Prometheus {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4";

  private static final Pattern FORBIDDEN = Pattern.compile("[^a-zA-Z0-9_]|^(?=\\d)");
  private static final Map<String, String> OF_TIMERS =
      Map.of(".count", "_seconds_count", ".total", "_seconds_sum", ".max", "_seconds_max");

  private Prometheus() {}

  static String of(List<Metrics.Reading> readings) {
    Set<String> names = readings.stream().map(Metrics.Reading::name).collect(Collectors.toSet());
    // The format wants a metric's lines together, and each series once.
    Map<String, Map<String, Double>> metrics = new TreeMap<>();
    for (Metrics.Reading reading : readings) {
      metrics
          .computeIfAbsent(name(reading.name(), names), name -> new TreeMap<>())
          .merge(labels(reading.tags()), reading.value(), Double::sum);
    }
    StringBuilder text = new StringBuilder();
    metrics.forEach(
        (name, series) ->
            series.forEach(
                (labels, value) -> text.append(name + labels + " " + number(value) + "\n")));
    return text.toString();
  }

  private static String name(String name, Set<String> all) {
    String stem = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    String suffix = name.substring(stem.length());
    boolean isTimer = OF_TIMERS.keySet().stream().allMatch(part -> all.contains(stem + part));
    return word("tactus_" + stem + (isTimer ? OF_TIMERS.getOrDefault(suffix, suffix) : suffix));
  }

  private static String labels(Map<String, String> tags) {
    StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
    new TreeMap<>(tags).forEach((key, value) -> labels.add(word(key) + "=" + quoted(value)));
    return labels.toString();
  }

  private static String word(String text) {
    return FORBIDDEN.matcher(text).replaceAll("_");
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }

  private static String number(double value) {
    return Double.isInfinite(value) ? (value > 0 ? "+Inf" : "-Inf") : Double.toString(value);
  }
}
