package dev.tactus.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Metrics;
import dev.tactus.api.NodeInfo;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.Platform;
import dev.tactus.spi.admin.NodeControl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A node's current figures. The counts only grow and the page turns them into rates, so the node
 * samples nothing while nobody is watching.
 *
 * @param web where a gate serves the games' pages; empty if it doesn't, or its port is 0
 */
record Vitals(
    String tag,
    List<String> roles,
    NodeControl.State state,
    double load,
    long players,
    long rooms,
    long connections,
    long services,
    long heapBytes,
    double uptimeSeconds,
    long requests,
    long ticks,
    double tickSeconds,
    String web) {

  static Vitals of(ServiceContext context, int self) {
    Platform platform = context.plugin().platform();
    NodeInfo info =
        context.nodes().stream().filter(node -> node.id() == self).findFirst().orElseThrow();
    Map<String, Double> sums = new HashMap<>();
    for (Metrics.Reading reading : context.plugin().metrics().readings()) {
      if (!reading.tags().containsKey("plugin")) {
        sums.merge(reading.name(), reading.value(), Double::sum);
      }
    }
    ToLongFunction<String> count = name -> sums.getOrDefault(name, 0.0).longValue();
    Runtime jvm = Runtime.getRuntime();
    return new Vitals(
        info.tag(),
        info.roles(),
        platform.node().state(),
        sums.getOrDefault("app_load", 0.0),
        count.applyAsLong("players"),
        count.applyAsLong("rooms"),
        count.applyAsLong("connections"),
        count.applyAsLong("services"),
        jvm.totalMemory() - jvm.freeMemory(),
        context.uptime().toMillis() / 1000.0,
        count.applyAsLong("requests"),
        count.applyAsLong("tick_time.count"),
        sums.getOrDefault("tick_time.total", 0.0),
        info.roles().contains("gate") ? web(platform.conf()) : "");
  }

  private static String web(JsonNode conf) {
    for (JsonNode listener : conf.path("listeners")) {
      int port = listener.path("port").asInt();
      if (listener.path("transport").asText().equalsIgnoreCase("websocket") && port != 0) {
        String bind = listener.path("bind").asText();
        return (listener.hasNonNull("tls") ? "https://" : "http://")
            + (bind.contains(":") ? "[" + bind + "]" : bind)
            + ":"
            + port;
      }
    }
    return "";
  }
}
