package dev.tactus.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.value.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One cluster, to which one thing after another happens. Each test leaves it fit for the next. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MovingRoomsTest {
  private static final int ADD = 1;
  private static final int FINISH = 2;
  private static final int COUNT_ON = 3;
  private static final int POISON = 4;
  private static final int CLOSED = 102;
  private static final int PAUSED = 104;
  private static final Map<String, String> ANN = Map.of("name", "Ann");

  private final List<WireClient> clients = new ArrayList<>();
  private ClusterProcesses cluster;
  private ServerProcess gate;

  /** It has the games' jars, and so gets every new room. */
  private ServerProcess maker;

  /** It has none of them. */
  private ServerProcess spare;

  private Path tillJar;

  /** They take binary state in rooms where the others take JSON. */
  private StateWatchers watchers;

  private record Seat(WireClient client, String room) {
    /** Waits while the room is between nodes. */
    long total() {
      return await()
          .atMost(TactusCommand.PATIENCE)
          .pollDelay(Duration.ZERO)
          .until(() -> client.request(1003, ADD, 0), reply -> reply.path("code").asInt() < 500)
          .path("data")
          .asLong(-1);
    }

    long add(int number) throws IOException {
      return client.request(1003, ADD, number).path("data").asLong(-1);
    }

    boolean isPaused() throws IOException {
      return client.push(1002, PAUSED).path("paused").asBoolean();
    }

    String whyClosed() throws IOException {
      return client.push(1002, CLOSED).path("reason").asText();
    }

    /** Hangs up, and gives all that has come and was not taken. */
    List<JsonNode> unread() throws IOException {
      client.wire.socket.shutdownOutput();
      return client.untilClosed();
    }
  }

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster = new ClusterProcesses(folder, RedisProcess.Mode.STANDALONE, "--appendfsync", "always");
    gate = cluster.node(1, "mgr", "gate", "login").set("limits.messages_per_second", 0);
    maker = cluster.node(3, "game").set("plugins.redis.timeout", "1s");
    spare = cluster.node(4, "game");
    PluginJars.plugin("abacus").resource("Abacus.java").writeTo(maker.dropIn());
    tillJar = PluginJars.plugin("till").resource("Till.java").writeTo(maker.dropIn());
    ClusterProcesses.start(gate, maker, spare);
    watchers = new StateWatchers(gate.webPort());
  }

  @AfterAll
  void stop() throws IOException {
    if (watchers != null) {
      watchers.close();
    }
    if (cluster != null) {
      cluster.close();
    }
    for (WireClient client : clients) {
      client.close();
    }
  }

  @Test
  @Order(1)
  void whileRedisIsAwayRoomsPauseAndStoreCallsFail() throws IOException {
    Seat seat = sit("abacus");
    seat.add(1);

    cluster.redis.kill();
    int waiting = seat.client.send(1003, ADD, 2);
    assertThat(seat.client.request(9, 1).path("code").asInt()).isEqualTo(503);
    maker.awaitLog("so the room waits");
    assertThat(seat.client.wire.input.available()).as("bytes shown meanwhile").isZero();
    cluster.redis.restart();

    assertThat(seat.client.reply(waiting).path("data").asInt()).isEqualTo(3);
    eventually(() -> seat.client.request(9, 1).path("code").asInt() == 200);
  }

  @Test
  @Order(2)
  void aRoomIsClosedIfRedisComesBackWithoutItsLastAppends() throws IOException {
    Seat seat = sit("abacus");
    seat.add(1);
    cluster.redis.cli("CONFIG", "SET", "appendonly", "no");
    assertThat(seat.add(1)).isEqualTo(2);

    cluster.redis.restart();

    assertThat(seat.client.request(1003, ADD, 1).path("code").asInt()).isEqualTo(503);
    assertThat(seat.whyClosed()).isEqualTo("record_failed");
    eventually(() -> !running().contains(seat.room));
  }

  @Test
  @Order(3)
  void aMatchWhoseStartWasWrittenButNeverAcknowledgedGoesOn() throws IOException {
    WireClient client = sit("abacus").client; // Redis has the script, and the node a connection.
    cluster.redis.pause();
    client.send(1002, 2, Map.of("kind", "abacus"));
    String room =
        maker
            .awaitLog("is suspended: its record can't be written: java.io.IOException: Redis")
            .replaceFirst(".*Room (\\d+) of.*", "$1");
    cluster.redis.resume();
    maker.awaitLog("Room " + room + " of abacus goes on");
    assertThat(running()).contains(room);
    assertThat(maker.log()).doesNotContain("Room " + room + " comes from");
  }

  @Test
  @Order(4)
  void aPausedOwnerThatWakesChangesNothingAndShowsNothing() throws IOException {
    Seat playing = sit("abacus");
    Seat ended = sit("abacus");
    playing.add(1);
    ended.add(1);

    maker.pause();
    assertThat(playing.client.request(1003, ADD, 777_000).path("code").asInt()).isEqualTo(503);
    assertThat(playing.total()).as("on a node that never had the jar").isEqualTo(1);
    assertThat(playing.add(1)).isEqualTo(2);
    ended.total();
    ended.client.request(1003, FINISH);
    assertThat(ended.whyClosed()).isEqualTo("finished");
    eventually(() -> !running().contains(ended.room));
    maker.resume();

    maker.awaitLog("Room " + playing.room + " of abacus has been taken over");
    maker.awaitLog("Room " + ended.room + " of abacus has been taken over");
    eventually(
        () -> ended.client.request(1002, 2, Map.of("kind", "abacus")).path("code").asInt() == 200);
    assertThat(ended.add(7)).as("in the player's only room").isEqualTo(7);
    assertThat(playing.add(1)).isEqualTo(3);
    assertThat(playing.unread())
        .filteredOn(push -> push.path("type").asInt() == 1002)
        .isNotEmpty()
        .noneMatch(push -> push.path("data").toString().contains("77700"));
    assertThat(ended.unread()).noneMatch(push -> push.path("action").asInt() == CLOSED);
  }

  @Test
  @Order(5)
  void aKillMovesRecordedRoomsOnSignedBuildsAndPausesOrLosesTheOthers() throws IOException {
    Seat recorded = sit("abacus");
    Seat unrecorded = sit("abacus-unrecorded");
    Seat unsigned = sit("till");
    Map<String, Object> invitation = Map.of("code", codeOfAPrivateRoom(), "join", ANN);
    WireClient invited = guest();
    watchers.join(recorded.room);
    recorded.add(5);
    watchers.await(recorded.room, "/0", 5);
    spoilSignature(tillJar);

    maker.kill();

    assertThat(recorded.total()).isEqualTo(5);
    watchers.await(recorded.room, "/0", recorded.add(1));
    watchers.await(recorded.room, "/0", recorded.add(-1));
    assertThat(unrecorded.whyClosed()).isEqualTo("lost");
    assertThat(unsigned.isPaused()).isTrue();
    assertThat(unsigned.client.request(1003, ADD, 1).path("code").asInt()).isEqualTo(503);
    spare.awaitLog("not signed with this cluster's secret");
    assertThat(spare.dataDir().resolve("builds").resolve(nameOf(tillJar))).doesNotExist();

    // With no game node left, the seat waits for one: here, its last owner's next run.
    spare.kill();
    int early = invited.send(1002, 3, invitation);
    spare.start();
    assertThat(invited.reply(early).path("code").asInt()).as("a join by code").isIn(200, 503);
    eventually(() -> invited.request(1002, 3, invitation).path("code").asInt() == 200);
    assertThat(recorded.total()).isEqualTo(5);
    assertThat(recorded.unread()).noneMatch(push -> push.path("action").asInt() == CLOSED);
  }

  @Test
  @Order(6)
  void aStopUnderTrafficLosesNoMessageAndKeepsTheirOrder() throws IOException {
    maker.start();
    List<Seat> seats = List.of(sit("abacus"), sit("abacus"), sit("abacus"), sit("abacus"));
    seats.forEach(seat -> watchers.join(seat.room));
    ProcessHandle process = ProcessHandle.of(maker.pid()).orElseThrow();
    AtomicInteger sent = new AtomicInteger();

    await()
        .atMost(TactusCommand.PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              if (sent.incrementAndGet() == 50) {
                maker.terminate();
              }
              for (Seat seat : seats) {
                seat.client.sendText(
                    "{\"type\":1003,\"action\":%d,\"data\":%s}".formatted(COUNT_ON, sent));
              }
              return !process.isAlive();
            });

    for (Seat seat : seats) {
      assertThat(seat.total()).isEqualTo(sent.get());
      watchers.await(seat.room, "/0", sent.get());
      assertThat(spare.log()).contains("Room " + seat.room + " comes from node 3");
      assertThat(seat.unread()).noneMatch(envelope -> envelope.has("code"));
    }
  }

  @Test
  @Order(9)
  void aMatchThatKillsEachNodeThatTakesItOverIsSuspended() throws IOException {
    spare.kill();
    maker.start();
    Seat innocent = sit("abacus");
    Seat poisoned = sit("abacus");
    innocent.add(3);
    poisoned.client.request(1003, POISON);

    for (int deaths = 0; deaths < 4; deaths++) {
      long pid = maker.pid();
      eventually(() -> ProcessHandle.of(pid).isEmpty());
      maker.boot();
    }

    maker.awaitLog("Room " + poisoned.room + " is suspended");
    assertThat(innocent.total()).isEqualTo(3);
    eventually(
        () -> poisoned.client.request(1003, ADD, 0).path("reason").asText().equals("paused"));
    assertThat(gate.run("admin", "close", poisoned.room).status()).isZero();
    // The kept result races the gate's own discovery that the room is gone.
    assertThat(poisoned.whyClosed()).isIn("operator", "lost");
  }

  private WireClient guest() throws IOException {
    WireClient client = WireClient.pack(gate.tcpPort());
    clients.add(client);
    Map<String, String> guest =
        Map.of("method", "guest", "device", "the test device " + clients.size());
    eventually(() -> client.request(1001, 2, guest).path("code").asInt() == 200);
    return client;
  }

  private Seat sit(String kind) throws IOException {
    WireClient client = guest();
    return new Seat(client, create(client, kind, false).path("room").asText());
  }

  private String codeOfAPrivateRoom() throws IOException {
    return create(guest(), "abacus", true).path("code").asText();
  }

  private static JsonNode create(WireClient client, String kind, boolean isPrivate)
      throws IOException {
    JsonNode reply =
        client.request(
            1002,
            2,
            Map.of(
                "kind",
                kind,
                "options",
                Map.of("currency", "EUR"),
                "join",
                ANN,
                "private",
                isPrivate));
    assertThat(reply.path("code").asInt()).as("%s", reply).isEqualTo(200);
    return reply.path("data");
  }

  private List<String> running() throws IOException {
    return everyShard("HKEYS", "running", "").lines().toList();
  }

  private String everyShard(String command, String list, String arguments) throws IOException {
    String script =
        """
        local all = {}
        for i = 0, 63 do all[i + 1] = redis.call('%s', 'tactus:journal:{j' .. i .. '}:%s'%s) end
        return all
        """
            .formatted(command, list, arguments);
    return cluster.redis.cli("EVAL", script, "0");
  }

  /** Leaves the jar whole in Redis, behind a signature of zeros. */
  private void spoilSignature(Path jar) throws IOException {
    String upload =
        cluster.redis.cli("GET", "tactus:directory:file:" + nameOf(jar)).split(" ", -1)[0];
    assertThat(upload).isNotBlank();
    cluster.redis.cli("SETRANGE", "tactus:directory:chunk:" + upload + ":0", "0", "0".repeat(32));
  }

  private static String nameOf(Path jar) throws IOException {
    return Sha256.hex(Files.readAllBytes(jar)) + ".jar";
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(TactusCommand.PATIENCE).pollDelay(Duration.ZERO).until(condition);
  }
}
