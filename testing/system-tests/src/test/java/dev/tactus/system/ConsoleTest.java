package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console's API and {@code tactus admin}, on a real node with a plugin that changes. */
class ConsoleTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SHOP =
      """
      import dev.tactus.api.*;
      import dev.tactus.api.service.*;
      import dev.tactus.spi.admin.AdminCommand;
      import java.util.List;
      import java.util.concurrent.*;

      @org.pf4j.Extension
      public final class Shop implements ServiceProvider, AdminCommand {
        public List<ServiceType> services(PluginContext plugin) {
          return List.of(ServiceType.atBoot("till", context -> {
            plugin.metrics().counter("shop.sales", "item", "a \\"big\\" one").accept(3);
            context.publicRoute(7, 1, Void.class, request -> request.reply("%s"));
            return new Service() {};
          }));
        }
        public String name() { return "grant"; }
        public String usage() { return "PLAYER ITEM"; }
        public String description() { return "Gives an item"; }
        public CompletionStage<?> run(ServiceContext context, List<String> arguments) {
          return CompletableFuture.completedStage(String.join(" gets ", arguments));
        }
      }
      """;

  @TempDir static Path folder;
  private static ServerProcess server;
  private static int port;
  private static String bearer;

  private record Answer(int status, String head, String body) {
    JsonNode json() throws IOException {
      assertThat(status).as(body).isEqualTo(200);
      return JSON.readTree(body);
    }
  }

  @BeforeAll
  static void start() throws IOException {
    server = new ServerProcess(folder).set("watch_plugins", false);
    ship("old");
    boot();
    bearer = "Authorization: Bearer " + Files.readString(tokenFile()).strip();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void anOperatorUpgradesAPluginAndARollbackOutlivesARestart() throws IOException {
    ship("new");
    assertThat(admin("reload")).containsPattern("shop +RELOADED");
    assertThat(shopSays()).isEqualTo("new");
    post("disable", Map.of("plugin", "shop")).json();
    // Its routes go when its services have drained.
    await().atMost(TactusCommand.PATIENCE).until(ConsoleTest::shopSays, "404"::equals);
    post("enable", Map.of("plugin", "shop")).json();
    assertThat(shopSays()).isEqualTo("new");
    assertThat(JSON.readTree(admin("rollback", "shop", "--json")).at("/rows/0/result").asText())
        .isEqualTo("RELOADED");
    assertThat(shopSays()).isEqualTo("old");
    server.awaitLog("127.0.0.1 asks: rollback {\"plugin\":\"shop\"}");

    server.kill();
    TactusCommand.Result withNoNode = server.run("admin", "nodes");
    assertThat(withNoNode.status()).isEqualTo(1);
    assertThat(withNoNode.err()).contains("no running node");
    boot();
    assertThat(shopSays()).isEqualTo("old");
    assertThat(get("/api/plugins").json().findValuesAsText("id")).contains("shop", "console");
  }

  @Test
  void aHandleIsReadInDecimalOrAsTheLogHasIt() throws IOException {
    JsonNode last =
        get("/api/services").json().path("rows").valueStream().reduce((a, b) -> b).get();
    long handle = last.path("handle").asLong();
    assertThat(handle).as("a handle that reads otherwise in hex").isGreaterThan(9);
    for (String form : List.of("%d", ":%08x", "%08x")) {
      JsonNode found = get("/api/service?handle=" + form.formatted(handle)).json();
      assertThat(found.at("/service/handle").asLong()).as(form).isEqualTo(handle);
    }
  }

  @Test
  void erasingOrExportingNobodyIsRefused() throws IOException {
    for (String word : List.of("erase", "export")) {
      Answer refusal = post(word, Map.of("player", "ann"));
      assertThat(refusal.status()).isEqualTo(404);
      assertThat(JSON.readTree(refusal.body()).path("msg").asText())
          .isEqualTo("No player has the id ann.");
    }
  }

  @Test
  void onlyTheProbesAreOpenAndNoOtherSiteGetsIn() throws IOException {
    String own = "Host: localhost:" + port;
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(tokenFile())))
        .isEqualTo("rw-------");
    assertThat(server.log()).doesNotContain(Files.readString(tokenFile()).strip());
    assertThat(send("GET /healthz", "", "Host: balancer").status()).isEqualTo(200);
    assertThat(send("GET /metrics", "", own).status()).isEqualTo(401);
    assertThat(send("POST /api/drain", "", own, bearer + "0").status()).isEqualTo(401);
    assertThat(send("POST /api/drain", "", "Host: other.example", bearer).status()).isEqualTo(403);
    assertThat(send("POST /api/drain", "", own, bearer, "Origin: http://localhost:1").status())
        .isEqualTo(403);
    assertThat(send("GET /api/drain", "", own, bearer).status()).isEqualTo(405);
    assertThat(send("GET /readyz", "", own).body()).isEqualTo("ready\n");
    assertThat(send("GET /", "", own).head())
        .contains("default-src 'none'")
        .doesNotContainIgnoringCase("cookie");
    assertThat(get("/../defaults.yaml").status()).isEqualTo(404);
  }

  @Test
  void aMistakeIsNamed() throws IOException {
    assertThat(post("disable", Map.of("plugin", "shop", "nod", 2)).body()).contains("and no nod");
    assertThat(post("disable", Map.of()).body()).contains("disable needs plugin");
    assertThat(post("disable", Map.of("plugin", "shop", "node", 9)).body()).contains("no node 9");
    assertThat(post("ban", Map.of("player", "a", "reason", "b", "for", "soon")).body())
        .contains("like 30m");
    assertThat(post("announce", Map.of("text", "x".repeat(70_000))).status()).isEqualTo(413);
    assertThat(send("POST /api/reload", "{", "Host: localhost", bearer).body())
        .contains("isn't JSON");
    assertThat(get("/api/room?room=none").status()).isEqualTo(404);
  }

  @Test
  void aRequestPastThoseInProgressIsRefusedAndTheProbesStillAnswer() throws IOException {
    String withNoBodyYet =
        "POST /api/announce HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Length: 9\r\n\r\n"
            .formatted(bearer);
    List<Socket> stalled = new ArrayList<>();
    try {
      while (stalled.size() < 13) {
        Socket socket = Wire.connect(port);
        stalled.add(socket);
        socket.getOutputStream().write(withNoBodyYet.getBytes(UTF_8));
      }
      await().atMost(TactusCommand.PATIENCE).until(() -> get("/api/nodes").status() == 503);
      assertThat(get("/healthz").status()).isEqualTo(200);
    } finally {
      closeAll(stalled);
    }
  }

  @Test
  void aConnectionOverTheLimitIsClosed() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      while (idle.size() < 256) {
        idle.add(Wire.connect(port));
      }
      assertThatThrownBy(() -> get("/healthz")).isInstanceOf(SocketException.class);
    } finally {
      closeAll(idle);
    }
  }

  @Test
  void tooLongAHeadClosesItsConnection() throws IOException {
    assertThat(send("GET /healthz", "", "Cookie: " + "x".repeat(30_000)).status()).isEqualTo(200);
    assertThatThrownBy(() -> send("GET /healthz", "", "Cookie: " + "x".repeat(33_000)))
        .isInstanceOf(SocketException.class);
  }

  @Test
  void aRequestHasOnlySoLongToArriveAndABackupToBeTaken(@TempDir Path elsewhere)
      throws IOException {
    String oneSecond =
        "-Dsun.net.httpserver.maxReqTime=1 -Dsun.net.httpserver.maxRspTime=1"
            + " -Dsun.net.httpserver.timerMillis=50";
    try (ServerProcess hasty =
            new ServerProcess(elsewhere).env("JDK_JAVA_OPTIONS", oneSecond).start();
        Socket unfinished = Wire.connect(consolePortOf(hasty));
        Socket unread = new Socket()) {
      unfinished.getOutputStream().write("GET /healthz HTTP/1.1\r\n".getBytes(UTF_8));
      assertThat(unfinished.getInputStream().read()).isEqualTo(-1);

      // The backup has the plugins' jars, which are far more than the sockets hold.
      String token = Files.readString(hasty.dataDir().resolve("plugins/console/token")).strip();
      String backUp =
          "POST /api/backup HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n";
      unread.setReceiveBufferSize(4096);
      unread.connect(unfinished.getRemoteSocketAddress());
      unread.getOutputStream().write(backUp.formatted(token).getBytes(UTF_8));
      hasty.awaitLog("backup has failed");
      assertThat(new String(unread.getInputStream().readAllBytes(), UTF_8))
          .as("a response with no last chunk")
          .doesNotEndWith("\r\n0\r\n\r\n");
    }
  }

  @Test
  void metricsAreInPrometheusFormat() throws IOException {
    assertThat(get("/metrics").body().lines())
        .allMatch(line -> line.matches("tactus_\\w+(\\{.+})? \\S+"))
        .anyMatch(line -> line.startsWith("tactus_tick_time_seconds_sum "))
        .anyMatch(
            line ->
                line.startsWith("tactus_shop_sales{item=\"a \\\"big\\\" one\",plugin=\"shop\"} "));
  }

  @Test
  void aDrainingNodeIsNotReady() throws IOException {
    post("drain", Map.of()).json();
    assertThat(get("/readyz").status()).isEqualTo(503);
    assertThat(get("/api/nodes").json().at("/rows/0/state").asText()).isEqualTo("DRAINING");
    post("undrain", Map.of()).json();
    assertThat(get("/readyz").status()).isEqualTo(200);
  }

  @Test
  void aPluginsCommandRunsAndItsTextStaysText() throws IOException {
    assertThat(admin("grant", "ann", "a \u001b[2J sword"))
        .isEqualTo("ann gets a \\u001b[2J sword\n");
  }

  @Test
  void aBackupIsSavedWhole() throws IOException {
    Path file = folder.resolve("a backup.zip");
    assertThat(admin("backup", file.toString())).contains(Files.size(file) + " bytes");
    try (ZipFile zip = new ZipFile(file.toFile())) {
      assertThat(zip.stream()).anyMatch(entry -> entry.getName().startsWith("builds/"));
    }
  }

  @Test
  void aNodeWhoseConsolePortIsTakenRunsWithoutIt(@TempDir Path elsewhere) throws IOException {
    try (ServerProcess second =
        new ServerProcess(elsewhere).set("plugins.console.port", port).start()) {
      assertThat(second.awaitLog("The console can't open"))
          .contains(":" + port, "plugins.console.port");
    }
  }

  /** Returns once the console serves again. */
  private static void closeAll(List<Socket> sockets) throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    await()
        .atMost(TactusCommand.PATIENCE)
        .ignoreExceptionsInstanceOf(SocketException.class)
        .until(() -> get("/api/nodes").status() == 200);
  }

  private static void boot() throws IOException {
    port = consolePortOf(server.start());
  }

  private static int consolePortOf(ServerProcess node) {
    return Integer.parseInt(node.awaitLog("The console is at").replaceAll(".*:(\\d+)/.*", "$1"));
  }

  private static Path tokenFile() {
    return server.dataDir().resolve("plugins/console/token");
  }

  private static void ship(String answer) throws IOException {
    PluginJars.plugin("shop").source(SHOP.formatted(answer)).writeTo(server.dropIn());
  }

  private static String shopSays() throws IOException {
    try (WireClient client = WireClient.pack(server.tcpPort())) {
      JsonNode reply = client.request(7, 1);
      return reply.path(reply.path("data").isTextual() ? "data" : "code").asText();
    }
  }

  private static String admin(String... words) throws IOException {
    TactusCommand.Result result =
        server.run(Stream.concat(Stream.of("admin"), Stream.of(words)).toArray(String[]::new));
    assertThat(result.status()).as("%s", result).isZero();
    return result.out();
  }

  private static Answer get(String path) throws IOException {
    return send("GET " + path, "", "Host: 127.0.0.1", bearer);
  }

  private static Answer post(String word, Map<String, ?> arguments) throws IOException {
    return send("POST /api/" + word, JSON.writeValueAsString(arguments), "Host: 127.0.0.1", bearer);
  }

  /** On a plain socket, since the JDK's clients don't let a caller choose the Host. */
  private static Answer send(String line, String body, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) TactusCommand.PATIENCE.toMillis());
      String request =
          "%s HTTP/1.1\r\n%s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(line, String.join("\r\n", headers), body.getBytes(UTF_8).length, body);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      if (parts[0].isEmpty()) {
        throw new SocketException("closed with no answer");
      }
      return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    }
  }
}
