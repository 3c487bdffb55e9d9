package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class EchoLoadTest {
  private static final int IN_FLIGHT = 12;

  @Test
  void acceptsRightRepliesTo100ByteRequests() throws Exception {
    assertThat(loadAServerThat(reply -> reply)).isPositive();
  }

  @Test
  void refusesOneWrongDigit() {
    assertThatThrownBy(
            () ->
                loadAServerThat(
                    reply -> reply.replace("\"number\":1000000010", "\"number\":1000000011")))
        .hasMessageContainingAll("expected", "\"number\":1000000011");
  }

  private static double loadAServerThat(UnaryOperator<String> alters) throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CompletableFuture.runAsync(() -> serve(listener, alters));
      return new EchoLoad(1, IN_FLIGHT).repliesPerSecond(listener.getLocalPort(), Duration.ZERO);
    }
  }

  private static void serve(ServerSocket listener, UnaryOperator<String> alters) {
    try (Socket client = listener.accept()) {
      for (int i = 0; i < IN_FLIGHT; i++) {
        client.getInputStream().skipNBytes(Wire.HEAD_BYTES);
        String request = new String(client.getInputStream().readNBytes(100), UTF_8);
        String reply = request.replace("\"data\"", "\"code\":200,\"data\"");
        client.getOutputStream().write(Wire.frame(alters.apply(reply)));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
