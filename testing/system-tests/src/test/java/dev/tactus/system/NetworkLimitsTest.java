package dev.tactus.system;

import static dev.tactus.system.Switchboard.HOLD;
import static dev.tactus.system.Switchboard.RELEASE;
import static dev.tactus.system.Switchboard.THROW;
import static dev.tactus.system.Switchboard.TYPE;
import static dev.tactus.system.Switchboard.http;
import static dev.tactus.system.Switchboard.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits on time and numbers, on a node where they are small. */
class NetworkLimitsTest {
  @AutoClose private static ServerProcess server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    server = Switchboard.installedOn(folder).set("debug", true);
    server
        .set(
            "limits",
            "{messages_per_second: 20, connections: 3, idle_timeout: 2s, request_timeout: 500ms}")
        .start();
  }

  /** The node may not yet have seen the end of an earlier test's connections. */
  private static void eventually(ThrowingRunnable check) {
    await()
        .atMost(TactusCommand.PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(check);
  }

  private static WireClient admitted() {
    return await()
        .atMost(TactusCommand.PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              WireClient client = WireClient.pack(server.tcpPort());
              client.request(1001, 1);
              return client;
            },
            Objects::nonNull);
  }

  @Test
  void messagesOverTheRateGet429UntilTheClientSlowsDown() throws IOException {
    try (WireClient client = admitted()) {
      List<String> outcomes = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        client.send(1001, 1, null);
      }
      for (int i = 0; i < 200; i++) {
        outcomes.add(outcome(client.next()));
      }
      assertThat(outcomes.subList(0, 19)).containsOnly("200");
      assertThat(outcomes).containsOnly("200", "429 rate_limited");
      eventually(() -> assertThat(outcome(client.request(1001, 1))).isEqualTo("200"));
    }
  }

  @Test
  void anUnansweredRequestGets504AndItsLateReplyIsDropped() throws IOException {
    try (WireClient client = admitted()) {
      assertThat(outcome(client.request(TYPE, HOLD))).isEqualTo("504 timeout");
      client.request(TYPE, RELEASE);
      client.wire.socket.shutdownOutput();
      assertThat(client.untilClosed()).isEmpty();
    }
    eventually(() -> assertThat(http(server.webPort(), "GET /never")).startsWith("HTTP/1.1 504"));
  }

  @Test
  void withDebugA500HasItsDetailAndTrafficStaysUnlogged() {
    eventually(
        () -> {
          try (WireClient client = admitted()) {
            assertThat(client.request(TYPE, THROW).get("msg").asText()).contains("private detail");
          }
        });
    server.awaitLog("private detail");
    assertThat(server.log()).doesNotContain("traffic:");
  }

  @Test
  void aConnectionOverTheLimitIsClosedUntilAnotherLeaves() {
    eventually(
        () -> {
          try (WireClient first = admitted();
              WireClient second = admitted();
              WireClient third = admitted()) {
            assertThatThrownBy(() -> WireClient.webSocket(server.webPort()).close())
                .isInstanceOf(IOException.class);
            third.wire.close();
            admitted().close();
            assertThat(outcome(first.request(1001, 1))).isEqualTo("200");
            assertThat(outcome(second.request(1001, 1))).isEqualTo("200");
          }
        });
    server.awaitLog("over limits.connections");
  }

  @Test
  void silentConnectionsAreClosedWhileOneThatPingsStays() {
    eventually(
        () -> {
          try (WireClient talker = admitted();
              WireClient silent = admitted();
              Socket neverAsks = Wire.connect(server.webPort())) {
            talker.request(1001, 1);
            CompletableFuture<Integer> ends =
                CompletableFuture.supplyAsync(
                    () -> {
                      try {
                        return silent.untilClosed().size()
                            + neverAsks.getInputStream().readAllBytes().length;
                      } catch (IOException stillOpen) {
                        throw new UncheckedIOException(stillOpen);
                      }
                    });
            await()
                .atMost(TactusCommand.PATIENCE)
                .until(() -> talker.request(1001, 1).has("code") && ends.isDone());
            assertThat(ends.join()).isZero();
            assertThat(outcome(talker.request(1001, 1))).isEqualTo("200");
          }
        });
  }

  @Test
  void aWebSocketsOwnPingsDoNotKeepItOpen() {
    byte[] ping = WebSocketWire.frame(WebSocketWire.LAST | WebSocketWire.PING, new byte[0]);
    eventually(
        () -> {
          try (WebSocketWire socket = new WebSocketWire(Wire.connect(server.webPort()))) {
            await()
                .atMost(TactusCommand.PATIENCE)
                .until(
                    () -> {
                      socket.write(ping);
                      return socket.readFrame().kind()
                          == (WebSocketWire.LAST | WebSocketWire.CLOSE);
                    });
          }
        });
  }
}
