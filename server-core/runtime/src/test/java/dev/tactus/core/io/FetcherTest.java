package dev.tactus.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.service.Failures;
import dev.tactus.core.service.Simulation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FetcherTest {
  private static final int CAP = 100;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Simulation clock = new Simulation();
  private final Fetcher fetcher = new Fetcher(clock, new RealWeb(clock, CAP));
  private ServerSocket server;
  private HttpRequest get;

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    server.setSoTimeout((int) PATIENCE.toMillis());
    get = HttpRequest.of("GET", "http://localhost:" + server.getLocalPort() + "/path?q=1");
  }

  @AfterEach
  void close() throws IOException {
    server.close();
  }

  @Test
  void sendsTheRequestAndTakesAnyStatusWithoutFollowingIt() throws IOException {
    var outcome = fetch(get.withHeaders(Map.of("X-Key", "k")));
    try (Socket peer = accept()) {
      assertThat(readHead(peer)).startsWith("GET /path?q=1 ").contains("X-Key: k");
      write(
          peer,
          "HTTP/1.1 302 Found\r\nLocation: /next\r\nContent-Length: 100\r\n\r\n" + "x".repeat(CAP));
      assertThat(outcome).succeedsWithin(PATIENCE);
    }
    assertThat(outcome.join().status()).isEqualTo(302);
    assertThat(outcome.join().headers().get("LOCATION")).isEqualTo("/next");
    assertThat(outcome.join().body()).hasSize(CAP);
  }

  @Test
  void hangsUpOnABodyOverTheCap() throws IOException {
    var outcome = fetch(get);
    try (Socket peer = accept()) {
      readHead(peer);
      write(peer, "HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + "x".repeat(CAP + 1));
      assertThat(failureOf(outcome)).isEqualTo("502 too_large");
      assertThat(peer.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void theTimeoutCoversTheBodyAndHangsUp() throws IOException {
    var outcome = fetch(get.withTimeout(Duration.ofSeconds(2)));
    try (Socket peer = accept()) {
      readHead(peer);
      write(peer, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
      clock.advance(Duration.ofMillis(1999));
      assertThat(outcome).isNotDone();
      clock.advance(Duration.ofMillis(1));
      assertThat(failureOf(outcome)).isEqualTo("504 timeout");
      assertThat(peer.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aBrokenAnswerIs502AndOnlyTheFirstRequestNeedsTheBlockingPool() throws IOException {
    answerWithNonsense(fetch(get));
    answerWithNonsense(fetcher.fetch(get).toCompletableFuture());
  }

  private void answerWithNonsense(CompletableFuture<HttpResponse> outcome) throws IOException {
    try (Socket peer = accept()) {
      readHead(peer);
      write(peer, "not HTTP\r\n\r\n");
      assertThat(failureOf(outcome)).isEqualTo("502 unreachable");
    }
  }

  @Test
  void refusesPastItsLimitUntilSomeHaveEnded() {
    Fetcher stalled = new Fetcher(clock, new RealWeb(neverRun -> {}, CAP));
    for (int i = 0; i < Fetcher.MAX_IN_FLIGHT; i++) {
      assertThat(stalled.fetch(get).toCompletableFuture()).isNotDone();
    }
    assertThat(failureOf(stalled.fetch(get).toCompletableFuture())).isEqualTo("503 overloaded");
    clock.advance(get.timeout());
    assertThat(stalled.fetch(get).toCompletableFuture()).isNotDone();
  }

  private CompletableFuture<HttpResponse> fetch(HttpRequest request) {
    CompletionStage<HttpResponse> outcome = fetcher.fetch(request);
    clock.settle();
    return outcome.toCompletableFuture();
  }

  private static String failureOf(CompletableFuture<?> outcome) {
    assertThat(outcome).failsWithin(PATIENCE);
    var failure =
        (TactusException)
            Failures.unwrap(
                outcome.handle((none, thrown) -> thrown).orTimeout(1, TimeUnit.SECONDS).join());
    return failure.code() + " " + failure.reason();
  }

  private Socket accept() throws IOException {
    Socket peer = server.accept();
    peer.setSoTimeout(server.getSoTimeout());
    return peer;
  }

  private static String readHead(Socket peer) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(peer.getInputStream(), UTF_8));
    return lines.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
  }

  private static void write(Socket peer, String text) throws IOException {
    peer.getOutputStream().write(text.getBytes(UTF_8));
  }
}
