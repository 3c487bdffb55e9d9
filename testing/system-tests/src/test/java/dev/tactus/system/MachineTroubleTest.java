package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, under the default conf, on a machine that has a bad day. */
class MachineTroubleTest {
  private static final int COUNT = 1;
  private static final int HANG = 2;
  private static final int KEEP_KIB = 3;
  private static final int LEAK_KIB_A_TICK = 4;
  private static final int SPEND_MILLIS_A_TICK = 5;
  private static final int DIE_SOON = 6;
  private static final int FINISH_IN_MILLIS = 7;
  private static final int REPLAY_SLOWLY = 8;
  private static final int CLOSED = 102;
  private static final int PAUSED = 104;

  @TempDir static Path built;
  private static Path jar;

  private final List<WireClient> clients = new ArrayList<>();
  private ServerProcess server;

  private final class Seat {
    final String device = "the test device " + clients.size();
    final String room;
    WireClient client;

    Seat(String kind) throws IOException {
      login();
      room = client.request(1002, 2, Map.of("kind", kind)).path("data").path("room").asText();
      assertThat(count()).isOne();
    }

    /** Checks that the login lists the seat, or none before the room is made. */
    Seat login() throws IOException {
      client = WireClient.pack(server.tcpPort());
      clients.add(client);
      JsonNode reply = client.request(1001, 2, Map.of("method", "guest", "device", device));
      assertThat(reply.at("/data/rooms/0").textValue()).isEqualTo(room);
      return this;
    }

    int count() throws IOException {
      return client.request(1003, COUNT).path("data").asInt(-1);
    }

    void ask(int action, Object data) throws IOException {
      assertThat(client.request(1003, action, data).path("code").asInt()).isEqualTo(200);
    }

    boolean nextPause() throws IOException {
      return client.push(1002, PAUSED).path("paused").asBoolean();
    }
  }

  @BeforeAll
  static void build() throws IOException {
    jar = PluginJars.plugin("mishaps").unmended().resource("Mishaps.java").writeTo(built);
  }

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    server = new ServerProcess(folder);
    Files.copy(jar, server.dropIn().resolve("mishaps.jar"));
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    for (WireClient client : clients) {
      client.close();
    }
  }

  private void heap(String size) {
    server.env("JDK_JAVA_OPTIONS", "-Xmx" + size);
  }

  private String admin(String... words) throws IOException {
    server.awaitLog("The console is at");
    TactusCommand.Result result =
        server.run(Stream.concat(Stream.of("admin"), Stream.of(words)).toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  private String probe(String path) throws IOException {
    String address =
        server.awaitLog("The console is at").replaceFirst(".* (http://[^;]*);.*", "$1");
    HttpURLConnection http =
        (HttpURLConnection) URI.create(address).resolve(path).toURL().openConnection();
    try (InputStream body =
        http.getResponseCode() == 200 ? http.getInputStream() : http.getErrorStream()) {
      return http.getResponseCode() + " " + new String(body.readAllBytes(), UTF_8);
    }
  }

  @Test
  void aFreezeUsesUpNoDeadline() throws IOException {
    server.set("limits.idle_timeout", "4s").start();
    Seat seat = new Seat("turns");
    seat.ask(FINISH_IN_MILLIS, 4000);
    server.pause();
    await().pollDelay(Duration.ofSeconds(5)).until(() -> true);
    server.resume();

    server.awaitLog("The process was frozen");
    assertThat(seat.count()).isEqualTo(2);
  }

  @Test
  void aFullDiskPausesAMatchAndFailsTheReadinessProbe() throws IOException {
    server.start();
    Seat seat = new Seat("turns");
    assertThat(probe("/readyz")).isEqualTo("200 ready\n");
    limitFileSize("1:");
    int waiting = seat.client.send(1003, COUNT, null);

    assertThat(seat.nextPause()).isTrue();
    assertThat(probe("/readyz")).startsWith("503 journal: ").contains("\nstore: ");
    assertThat(probe("/healthz")).isEqualTo("200 ok\n");

    limitFileSize("unlimited:");
    assertThat(seat.nextPause()).isFalse();
    assertThat(seat.client.reply(waiting).path("data").asInt()).isEqualTo(2);
    await().atMost(TactusCommand.PATIENCE).until(() -> probe("/readyz").startsWith("200"));
  }

  private void limitFileSize(String limit) throws IOException {
    Process prlimit =
        new ProcessBuilder("prlimit", "--pid=" + server.pid(), "--fsize=" + limit).start();
    assertThat(prlimit.onExit().join().exitValue()).isZero();
  }

  @Test
  void stuckRoomsAreNamedAndContainedWhileTheOthersGoOn() throws IOException {
    server.set("worker_threads", 2).start();
    Seat healthy = new Seat("ticks");
    Seat retried = new Seat("ticks");
    Seat closed = new Seat("turns");
    Seat unrecorded = new Seat("unrecorded");
    for (Seat seat : List.of(retried, closed, unrecorded)) {
      seat.client.send(1003, HANG, null);
    }
    for (Seat seat : List.of(retried, closed, unrecorded)) {
      assertThat(seat.nextPause()).isTrue();
    }

    assertThat(healthy.count()).isEqualTo(2);
    assertThat(probe("/healthz")).isEqualTo("200 ok\n");
    assertThat(server.log())
        .contains("mishaps/ticks#" + retried.room + " has been in one callback", "java.util.regex");
    assertThat(admin("suspended")).contains(retried.room, closed.room, "a step doesn't return");

    admin("retry", retried.room);
    assertThat(retried.nextPause()).isFalse();
    assertThat(retried.count()).isEqualTo(2);
    for (Seat seat : List.of(closed, unrecorded)) {
      if (seat.equals(closed) || Runtime.version().feature() < 20) {
        admin("close", seat.room);
        assertThat(seat.client.push(1002, CLOSED).path("reason").asText()).isEqualTo("operator");
      }
    }
  }

  @Test
  void aRoomThatLeaksEndsTheProcessAndIsThenContained() throws IOException {
    heap("96m");
    server.start();
    Seat neighbour = new Seat("ticks");
    Seat leaking = new Seat("ticks");
    leaking.ask(LEAK_KIB_A_TICK, 2000);
    assertThat(server.exitStatus()).isEqualTo(3);

    restartUntilSuspended(leaking);
    assertThat(leaking.login().nextPause()).isTrue();
    neighbour.login();
    await().atMost(TactusCommand.PATIENCE).until(() -> neighbour.count() == 2);
  }

  @Test
  void matchesThatDoNotFitASmallHeapAreBackWithTheLargerOne() throws IOException {
    server.start();
    List<Seat> seats = List.of(new Seat("turns"), new Seat("turns"));
    for (int i = 0; i < 40; i++) {
      seats.get(i % 2).ask(KEEP_KIB, 2000);
    }
    server.kill();

    heap("64m");
    server.supervise();
    server.awaitLog("doesn't fit the heap");
    server.kill();

    heap("256m");
    server.start();
    for (Seat seat : seats) {
      assertThat(seat.login().count()).isEqualTo(2);
    }
  }

  @Test
  void stopsDuringALongReplayCostTheMatchNothing() throws IOException {
    server.start();
    Seat seat = new Seat("turns");
    for (int i = 0; i < 100; i++) {
      seat.ask(REPLAY_SLOWLY, null);
    }
    server.kill();
    Path slow = Files.createFile(server.dataDir().resolve("plugins/mishaps/slow"));

    for (boolean isKill : List.of(false, true, true)) {
      server.boot().awaitLog("A slow step begins");
      if (isKill) {
        server.kill();
      } else {
        assertThat(server.stop()).isZero();
      }
    }

    Files.delete(slow);
    server.start();
    assertThat(seat.login().count()).isEqualTo(2);
  }

  @Test
  void aMatchThatKillsItsProcessTakesNoBusyNeighbourWithIt() throws IOException {
    server.start();
    Seat busy = new Seat("ticks");
    Seat killer = new Seat("turns");
    busy.ask(SPEND_MILLIS_A_TICK, 45);
    killer.ask(DIE_SOON, null);

    assertThat(server.exitStatus()).isEqualTo(9);

    restartUntilSuspended(killer);
    assertThat(busy.login().count()).isEqualTo(2);
    assertThat(killer.login().nextPause()).isTrue();
  }

  private void restartUntilSuspended(Seat seat) throws IOException {
    String line = "Room " + seat.room + " is suspended";
    for (int starts = 0; !server.isAlive(); starts++) {
      assertThat(starts).isLessThan(4);
      server.boot();
      await()
          .atMost(TactusCommand.PATIENCE)
          .until(
              () ->
                  !server.isAlive()
                      || (server.log().contains(line) && server.banner().contains("Tactus ready")));
    }
  }
}
