package dev.tactus.lua;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.spi.admin.ServiceControl;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class InspectionTest extends LuaFixture {
  private ServiceControl services;

  private <T> T done(CompletionStage<T> stage) {
    node.settle();
    return stage.toCompletableFuture().getNow(null);
  }

  private ServiceControl.Entry loader() {
    return done(services.list("lua/", ServiceControl.Order.HANDLE, 10)).services().stream()
        .filter(one -> one.name().endsWith("loader"))
        .findAny()
        .orElseThrow();
  }

  @Test
  void operatorsSeeAServicesScriptItsMemoryAndWhereItsTasksWait() {
    builder.plugin(
        "console",
        (ServiceProvider)
            plugin ->
                List.of(
                    ServiceType.atBoot(
                        "main",
                        context -> {
                          services = plugin.platform().node().services();
                          return new Service() {};
                        })));
    start();
    long before = loader().memoryBytes();

    eval(
        """
        hoard = string.rep("x", 2000000)
        for _ = 1, 3 do skynet.fork(function() skynet.sleep(10000) end) end
        """);

    assertThat(loader().memoryBytes() - before).isBetween(1_800_000L, 5_000_000L);
    JsonNode tasks = done(services.inspect(loader().handle())).description().path("tasks");
    assertThat(tasks.path("waiting").asInt()).isEqualTo(3);
    assertThat(tasks.at("/stacks/0/count").asInt()).isEqualTo(3);
    assertThat(tasks.at("/stacks/0/stack").asText()).contains("test:2");
  }
}
