package dev.tactus.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.Metrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PluginMetricsTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final PluginMetrics shop = new PluginMetrics(registry, "shop");

  @Test
  void aGaugeThatIsSetAgainReadsFromItsNewSource() {
    shop.gauge("carts", () -> 1);
    shop.gauge("carts", () -> 2);
    assertThat(shop.readings())
        .containsExactly(new Metrics.Reading("carts", Map.of("plugin", "shop"), 2));
  }

  @Test
  void closingRemovesOnlyThePluginsOwnMeters() {
    new PluginMetrics(registry, "bank").counter("sales").accept(3);
    shop.counter("sales").accept(1);
    shop.timer("checkout").accept(Duration.ofSeconds(1));
    shop.close();
    assertThat(shop.readings())
        .containsExactly(new Metrics.Reading("sales", Map.of("plugin", "bank"), 3));
  }

  @Test
  void refusesNewMetersPastTheLimit() {
    for (int player = 0; player < PluginMetrics.LIMIT; player++) {
      shop.counter("sales", "player", "p" + player);
    }
    assertThatThrownBy(() -> shop.counter("sales", "player", "one more"))
        .hasMessageContainingAll("shop", "sales");
    shop.counter("sales", "player", "p0").accept(1);
    assertThat(registry.getMeters()).hasSize(PluginMetrics.LIMIT);
  }
}
