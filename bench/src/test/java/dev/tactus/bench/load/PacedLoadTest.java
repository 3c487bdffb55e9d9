package dev.tactus.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PacedLoadTest {
  private static final int REQUESTS = 100;

  /** A closed loop would wait for ever, since no reply comes before the last request. */
  @Test
  void goesOnThroughAStallAndCountsItAgainstEachRequest() throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CompletableFuture<Void> server = CompletableFuture.runAsync(() -> answerAtTheEnd(listener));

      PacedLoad.Latencies times =
          new PacedLoad(1, 1000).run(listener.getLocalPort(), Duration.ofMillis(REQUESTS));

      server.join();
      assertThat(times.millisFor(1)).isGreaterThanOrEqualTo(99);
      assertThat(times.millisFor(0.5)).isGreaterThanOrEqualTo(49);
    }
  }

  private static void answerAtTheEnd(ServerSocket listener) {
    try (Socket client = listener.accept()) {
      ByteArrayOutputStream replies = new ByteArrayOutputStream();
      for (int i = 0; i < REQUESTS; i++) {
        client.getInputStream().skipNBytes(Wire.HEAD_BYTES);
        String request = new String(client.getInputStream().readNBytes(100), UTF_8);
        replies.write(Wire.frame(request.replace("\"data\"", "\"code\":200,\"data\"")));
      }
      replies.writeTo(client.getOutputStream());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
