package dev.tactus.system;

import static dev.tactus.system.Switchboard.http;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A web build of 60 MB, on a node with a heap of 256 MiB. */
class DownloadTest {
  private static final String LISTENERS =
      """
      listeners:
        web: {transport: websocket, port: 0}
        https:
          transport: websocket
          port: 0
          cross_origin_isolation: true
          tls: {certificate: "${CERTIFICATE}", key: "${KEY}"}
      """;

  @AutoClose private static ServerProcess server;
  private static SelfSigned tls;
  private static Path build;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    byte[] content = new byte[60_000_000];
    new Random(1).nextBytes(content);
    build = Files.createDirectories(folder.resolve("scripts/web")).resolve("game.wasm");
    Files.write(build, content);
    tls = SelfSigned.in(folder);
    server = new ServerProcess(folder).conf(LISTENERS);
    server.env("CERTIFICATE", tls.certificate().toString()).env("KEY", tls.key().toString());
    server.set("plugins.lua.script_dir", folder.resolve("scripts")).start();
  }

  /** Asks for the build, and returns the response's head in lower case. */
  private static String ask(Socket socket, String headers) throws IOException {
    String request = "GET /lua/game.wasm HTTP/1.1\r\n" + headers + "\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("the byte after %s", head).isNotNegative();
      head.append(Character.toLowerCase((char) next));
    }
    return head.toString();
  }

  @Test
  void thirtyDownloadsAtOnceAllArriveWhole() throws IOException {
    List<Socket> clients = new ArrayList<>();
    try (InputStream file = Files.newInputStream(build)) {
      for (int i = 0; i < 30; i++) {
        clients.add(Wire.connect(server.webPort()));
        assertThat(ask(clients.get(i), "")).contains("200 ok", "content-length: 60000000");
      }
      byte[] actual = new byte[1_000_000];
      for (int part = 0; part < 60; part++) {
        byte[] expected = file.readNBytes(actual.length);
        for (Socket client : clients) {
          assertThat(client.getInputStream().readNBytes(actual, 0, actual.length))
              .isEqualTo(actual.length);
          assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
        }
      }
      assertThat(clients.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket client : clients) {
        client.close();
      }
    }
  }

  @Test
  void aLongRangeArrivesOverTlsWithTheIsolationHeaders() throws IOException {
    try (Socket socket = Wire.connect(tls.trust().getSocketFactory(), server.port("https"));
        InputStream file = Files.newInputStream(build)) {
      file.skipNBytes(59_000_001);

      assertThat(ask(socket, "Range: bytes=59000001-\r\n"))
          .contains(
              "206 partial content",
              "cross-origin-opener-policy: same-origin",
              "cross-origin-embedder-policy: require-corp");
      assertThat(socket.getInputStream().readAllBytes()).isEqualTo(file.readAllBytes());
    }
  }

  @Test
  void aHeadHasTheLengthAndNoBodyAndA304HasNeither() throws IOException {
    assertThat(http(server.webPort(), "HEAD /lua/game.wasm"))
        .startsWith("HTTP/1.1 200")
        .containsIgnoringCase("Content-Length: 60000000")
        .doesNotContainIgnoringCase("Cross-Origin")
        .endsWith("\r\n\r\n");
    assertThat(http(server.webPort(), "GET /lua/game.wasm", "If-None-Match: *", "", ""))
        .startsWith("HTTP/1.1 304")
        .doesNotContainIgnoringCase("Content-Length")
        .endsWith("\r\n\r\n");
  }
}
