package dev.tactus.store.sqlite;

import dev.tactus.api.Metrics;
import dev.tactus.api.PluginContext;
import dev.tactus.spi.Platform;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

/** A plugin's context with no node behind it, since the test kit is built on this plugin. */
final class PluginFolder implements PluginContext, Metrics {
  private final Path folder;
  private final SqliteStore.Settings settings;
  private final Queue<SubstituteLoggingEvent> events = new ConcurrentLinkedQueue<>();
  private final Map<String, DoubleSupplier> gauges = new HashMap<>();

  PluginFolder(Path folder, SqliteStore.Settings settings) {
    this.folder = folder;
    this.settings = settings;
  }

  List<String> logged() {
    return events.stream()
        .map(
            event ->
                MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
        .toList();
  }

  @Override
  public String id() {
    return "store-sqlite";
  }

  @Override
  public <T> T config(Class<T> type) {
    return type.cast(settings);
  }

  @Override
  public Logger log() {
    return new EventRecordingLogger(new SubstituteLogger(id(), events, false), events);
  }

  @Override
  public Path dataDir() {
    return folder;
  }

  @Override
  public Platform platform() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Metrics metrics() {
    return this;
  }

  @Override
  public LongConsumer counter(String name, String... tags) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Consumer<Duration> timer(String name, String... tags) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void gauge(String name, DoubleSupplier value, String... tags) {
    gauges.put(name, value);
  }

  @Override
  public List<Reading> readings() {
    return gauges.entrySet().stream()
        .map(gauge -> new Reading(gauge.getKey(), Map.of(), gauge.getValue().getAsDouble()))
        .toList();
  }
}
