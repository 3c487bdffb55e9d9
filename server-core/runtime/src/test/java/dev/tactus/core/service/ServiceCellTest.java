package dev.tactus.core.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.Service;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.value.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ServiceCellTest {
  private record Plugin(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  private final Simulation simulation = new Simulation();
  private final PluginScope owner = new Plugin("test", new Values(), getClass().getClassLoader());
  private final Services services =
      new Services(
          simulation,
          simulation,
          new ConfReader(Path.of("."), Map.of()).parse("", "", List.of()),
          new NoRemoteServices(),
          RepeatCheck.NONE);

  @Test
  void aRejectionThatThrowsSparesTheWorkerAndTheNextMessage() {
    ServiceCell cell = services.launch(owner, "brief", self -> new Service() {});
    cell.post(cell::exit);
    cell.onExit(
        () -> {
          throw new IllegalStateException("a bug");
        });
    CompletableFuture<Void> ended = cell.stop();
    simulation.settle();
    assertThat(ended).isCompleted();
  }

  @Test
  void stoppingAPluginWaitsForWorkThatOnStopBegan() {
    CompletableFuture<String> save = new CompletableFuture<>();
    services.launch(
        owner,
        "saver",
        self -> {
          self.adopt(new CompletableFuture<>());
          return new Service() {
            @Override
            public void onStop() {
              self.adopt(save);
            }
          };
        });
    CompletableFuture<Void> stopped = services.stop(any -> true);
    simulation.settle();
    assertThat(stopped).isNotDone();
    save.completeExceptionally(new IOException("disk full"));
    assertThat(stopped).isCompleted();
  }
}
