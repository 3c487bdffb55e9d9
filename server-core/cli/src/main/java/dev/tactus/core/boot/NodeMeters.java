package dev.tactus.core.boot;

import dev.tactus.api.Metrics;
import dev.tactus.core.metrics.PluginMetrics;
import dev.tactus.core.service.Services;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gauges of services and mailboxes, and the {@code metrics} logger that shows every meter. */
final class NodeMeters {
  private static final Logger LOG = LoggerFactory.getLogger("metrics");
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  private NodeMeters() {}

  static void install(MeterRegistry meters, Services services) {
    Supplier<IntStream> lengths = () -> services.all().stream().mapToInt(cell -> cell.size());
    Gauge.builder("services", () -> services.all().size()).register(meters);
    Gauge.builder("mailbox_messages", () -> lengths.get().asLongStream().sum()).register(meters);
    Gauge.builder("mailbox_longest", () -> lengths.get().max().orElse(0)).register(meters);
    services.clock().repeat(LOG_INTERVAL, () -> log(meters));
  }

  private static void log(MeterRegistry meters) {
    if (!LOG.isInfoEnabled()) {
      return;
    }
    for (Metrics.Reading reading : PluginMetrics.read(meters)) {
      Object tags = reading.tags().isEmpty() ? "" : new TreeMap<>(reading.tags());
      LOG.info("{}{} {}", reading.name(), tags, reading.value());
    }
  }
}
