package dev.tactus.core.metrics;

import dev.tactus.api.Metrics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Statistic;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** One plugin's meters. Each is tagged with the plugin, and closing removes them all. */
public final class PluginMetrics implements Metrics, AutoCloseable {
  static final int LIMIT = 10_000;

  private final MeterRegistry registry;
  private final String plugin;
  private final Tags own;
  private final Map<Meter.Id, Runnable> gauges = new ConcurrentHashMap<>();
  private final Set<Meter> added = ConcurrentHashMap.newKeySet();

  public PluginMetrics(MeterRegistry registry, String plugin) {
    this.registry = registry;
    this.plugin = plugin;
    this.own = Tags.of("plugin", plugin);
  }

  @Override
  public LongConsumer counter(String name, String... tags) {
    Counter counter = keep(registry.counter(name, own.and(tags)));
    return amount -> counter.increment((double) amount);
  }

  @Override
  public Consumer<Duration> timer(String name, String... tags) {
    Timer timer = keep(registry.timer(name, own.and(tags)));
    return timer::record;
  }

  @Override
  public void gauge(String name, DoubleSupplier value, String... tags) {
    Tags all = own.and(tags);
    gauges.put(
        new Meter.Id(name, all, null, null, Meter.Type.GAUGE), () -> gauge(name, value, tags));
    // The registry would keep the old gauge's supplier, which may belong to a service that has
    // ended.
    registry.remove(new Meter.Id(name, all, null, null, Meter.Type.GAUGE));
    keep(Gauge.builder(name, value::getAsDouble).tags(all).register(registry));
  }

  private <M extends Meter> M keep(M meter) {
    added.remove(meter); // An equal gauge that this one replaces would keep its source alive.
    if (added.add(meter) && added.size() > LIMIT) {
      added.remove(meter);
      gauges.remove(meter.getId());
      registry.remove(meter);
      throw new IllegalStateException(
          plugin
              + " has "
              + LIMIT
              + " meters; give the tags of '"
              + meter.getId().getName()
              + "' fewer values");
    }
    return meter;
  }

  @Override
  public List<Reading> readings() {
    return read(registry);
  }

  public static List<Reading> read(MeterRegistry registry) {
    List<Reading> readings = new ArrayList<>();
    for (Meter meter : registry.getMeters()) {
      Map<String, String> tags =
          meter.getId().getTags().stream()
              .collect(Collectors.toUnmodifiableMap(Tag::getKey, Tag::getValue));
      for (Measurement measured : meter.measure()) {
        Statistic statistic = measured.getStatistic();
        String suffix = meter instanceof Timer ? "." + statistic.getTagValueRepresentation() : "";
        readings.add(new Reading(meter.getId().getName() + suffix, tags, measured.getValue()));
      }
    }
    readings.sort(Comparator.comparing(Reading::name));
    return readings;
  }

  /** Removes this generation's meters, except those that {@code survivor} uses too. */
  public void closeExceptShared(PluginMetrics survivor) {
    added.removeAll(survivor.added);
    close();
    added.clear();
    List.copyOf(survivor.gauges.values()).forEach(Runnable::run);
  }

  @Override
  public void close() {
    added.forEach(registry::remove);
  }
}
