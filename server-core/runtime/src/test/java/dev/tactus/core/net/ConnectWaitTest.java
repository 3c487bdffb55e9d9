package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.service.NoRemoteServices;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.RepeatCheck;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.value.Values;
import dev.tactus.spi.net.Tcp;
import io.netty.channel.ConnectTimeoutException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ConnectWaitTest {
  private record Plugin(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  private final Conf conf = new ConfReader(Path.of("."), Map.of()).parse("", "", List.of());
  private final Simulation simulation = new Simulation();
  private final ServiceCell owner =
      new Services(simulation, simulation, conf, new NoRemoteServices(), RepeatCheck.NONE)
          .launch(
              new Plugin("test", new Values(), getClass().getClassLoader()),
              "dialler",
              self -> new Service() {});

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "It needs a full backlog to be silent")
  void aConnectionThatIsNeverAnsweredFails() throws IOException {
    try (EventLoops loops = new EventLoops(1);
        ServerSocket neverAccepts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Tcp tcp =
          new Sockets(loops, conf.limits(), simulation, simulation, Duration.ofMillis(100))
              .of(owner);

      assertThat(
              Stream.generate(() -> connect(tcp, neverAccepts))
                  .limit(10)
                  .filter(Throwable.class::isInstance)
                  .findFirst())
          .containsInstanceOf(ConnectTimeoutException.class);
    }
  }

  /** Gives the stream, or the failure. */
  private Object connect(Tcp tcp, ServerSocket listener) {
    CompletableFuture<Object> outcome = new CompletableFuture<>();
    owner.post(
        () ->
            tcp.connect(listener.getInetAddress().getHostAddress(), listener.getLocalPort())
                .whenComplete(
                    (stream, failure) -> outcome.complete(failure == null ? stream : failure)));
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              simulation.settle();
              return outcome.isDone();
            });
    return outcome.join();
  }
}
