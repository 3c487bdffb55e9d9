package dev.tactus.testkit;

import static dev.tactus.spi.admin.PluginControl.Phase.LINGERING;
import static dev.tactus.spi.admin.PluginControl.Phase.SERVING;
import static dev.tactus.spi.admin.PluginControl.Phase.UNLOADED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.PluginContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.spi.admin.PluginControl;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an operator is told of a replaced build that something still holds. */
class UnloadTest {
  private final Deque<PluginContext> held = new ArrayDeque<>();
  private TestNode node;

  private ServiceProvider build() {
    return plugin -> {
      held.add(plugin);
      return List.of();
    };
  }

  private List<PluginControl.Phase> phases() {
    return held.getLast().platform().plugins().list().stream()
        .filter(entry -> entry.id().equals("game"))
        .flatMap(entry -> entry.generations().stream())
        .map(PluginControl.Generation::phase)
        .toList();
  }

  @BeforeEach
  void replaceTheBuild() {
    node = TestNode.builder().plugin("game", build()).start();
    node.reload("game", build());
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void oneThatStaysHeldLingers() {
    node.advance(Duration.ofSeconds(190));
    assertThat(phases()).containsExactly(SERVING, LINGERING);
  }

  @Test
  void oneThatTakesManyCollectionsToGoIsNotBlamed() {
    node.advance(Duration.ofSeconds(172));
    assertThat(phases()).containsExactly(SERVING, UNLOADED);

    held.removeFirst();
    node.advance(Duration.ofSeconds(18));
    assertThat(phases()).containsExactly(SERVING);
  }
}
