package dev.tactus.core.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.value.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceLimitsTest {
  private record Plugin(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  private final Simulation simulation = new Simulation();
  private final PluginScope owner = new Plugin("test", new Values(), getClass().getClassLoader());
  private final Conf conf =
      new ConfReader(Path.of("."), Map.of()).parse("limits: {mailbox: 5}", "", List.of());
  private final Services services =
      new Services(
          simulation, simulation, conf, new NoRemoteServices(), RepeatCheck.NONE, /* limit= */ 2);

  private ServiceCell launch() {
    return services.launch(owner, "idle", self -> new Service() {});
  }

  @Test
  void aFullNodeLaunchesNothingUntilAServiceEnds() {
    ServiceCell first = launch();
    launch();

    assertThatThrownBy(this::launch)
        .isInstanceOfSatisfying(
            TactusException.class, full -> assertThat(full.code()).isEqualTo(503));
    first.stop();
    simulation.settle();
    launch();
    assertThat(services.all()).hasSize(2);
  }

  @Test
  void messagesThatAReloadHoldsBackCountAgainstTheMailbox() {
    List<Integer> heard = new ArrayList<>();
    ServiceCell cell = launch();
    cell.hold();
    for (int number : List.of(1, 2, 3, 4, 5, 6)) {
      simulation.settle();
      assertThat(cell.offer(() -> heard.add(number))).isEqualTo(number <= 5);
    }

    cell.release(() -> {});
    simulation.settle();
    cell.offer(() -> heard.add(7));
    simulation.settle();
    assertThat(heard).containsExactly(1, 2, 3, 4, 5, 7);
  }
}
