package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static dev.tactus.system.Switchboard.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** All that works across nodes. The checks that add or end a node come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ClusterChecks extends ClusterRoomChecks {
  private static final int SPECTATE_AGAIN = 4;

  ClusterChecks(RedisProcess.Mode mode) {
    super(mode);
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void aLateRecordNodeCatchesUpAndShowsAMatchWhoseJarItNeverHad() throws IOException {
    Guest ann = guest(west);
    String room = ann.enter(CREATE, PLAIN);
    ann.run(3);
    Map<String, String> viewing = Map.of("room", room, "viewer", ann.id());
    assertThat(outcome(ann.client().request(7, SPECTATE_AGAIN, room)))
        .isEqualTo("409 not_finished");
    ann.ask(1003, RaceFixture.FINISH, null);
    ann.client().push(1002, 102);
    assertThat(streams()).contains(room);

    ServerProcess record = cluster.node(6, "record").set("cluster.heartbeat", "3s").start();
    Path file = record.dataDir().resolve("records/plain-" + room + ".rec");
    eventually(() -> assertThat(file).exists());
    eventually(() -> assertThat(streams()).doesNotContain(room));
    assertThat(texts(ann.at(4, "diary", ""))).contains("up 6");
    west.awaitLog("Lua has met node 6");

    Map<String, Object> byAnotherPlugin = forward("branch-5", "playback", viewing);
    assertThat(outcome(ann.client().request(FORWARDER, FORWARD, byAnotherPlugin)))
        .isEqualTo("404 no_record");
    Guest viewer = guest(east);
    viewer.enter(JOIN, Map.of("room", viewer.ask(7, SPECTATE_AGAIN, room)));
    assertThat(viewer.client().push(1003, RaceFixture.MOVED).path("totalMetres").asInt())
        .isEqualTo(3);
    assertThat(record.stop()).isZero();
    TactusCommand.Result verdict = record.run("record", "verify", file.toString());
    assertThat(verdict.status()).as("%s", verdict).isZero();
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void playersOfADeadGateHaveTheirSeatsAtAnotherWithNoMgrLeft() throws IOException {
    Guest ann = guest(east);
    Guest bob = guest(east);
    String room = ann.enter(CREATE, PLAIN);
    bob.enter(JOIN, Map.of("room", room));
    ann.run(3);
    bob.run(5);
    east.kill();

    assertThat(guest(west, ann.device()).run(1)).isEqualTo(4);
    WireClient resumed = connect(west);
    JsonNode welcome = dataOf(resumed.request(1001, 3, Map.of("resume", bob.resume(), "seq", 0)));
    assertThat(welcome.path("resync").asBoolean()).isTrue();
    assertThat(texts(welcome.path("rooms"))).containsExactly(room);
    assertThat(resumed.push(1002, 100).at("/state/metresByRunner/" + bob.id()).asInt())
        .isEqualTo(5);

    Set<Integer> nodes = new HashSet<>();
    for (int i = 0; i < 2; i++) {
      Guest newcomer = guest(west);
      newcomer.enter(CREATE, Map.of("kind", "duel"));
      nodes.add(newcomer.ask(1003, 1, null).asInt());
    }
    assertThat(nodes).containsExactlyInAnyOrder(4, 5);
  }

  @Test
  @Order(Order.DEFAULT + 3)
  void callsToALostNodeFailAndItsBootServicesStartAfresh() throws IOException {
    Guest ann = guest(west);
    int doomed = ann.ask(FORWARDER, HUB, null).path("node").asInt();
    int survivor = otherThan(doomed);
    int held =
        ann.client()
            .send(
                FORWARDER,
                FORWARD,
                forward("branch-" + survivor, "forward", forward("branch-" + doomed, "hold", "")));
    games.get(doomed).awaitLog("A call is held");
    games.get(doomed).kill();
    assertThat(outcome(ann.client().reply(held))).isEqualTo("503 node_lost");

    west.awaitLog("Lua has lost node " + doomed + " and lists 2");
    games.get(survivor).awaitLog("The hub is open");
    eventually(() -> assertThat(outcome(ann.client().request(FORWARDER, EARN))).isEqualTo("200"));
    assertThat(ann.ask(FORWARDER, HUB, null))
        .hasToString("{\"node\":" + survivor + ",\"visits\":1}");
    assertThat(texts(ann.at(survivor, "diary", ""))).containsOnlyOnce("down " + doomed);
    assertThat(ann.at(survivor, "nodes", "").findValuesAsText("id")).doesNotContain("" + doomed);
    eventually(() -> assertThat(outcome(ann.client().request(2020, 1))).isEqualTo("200"));
    eventually(
        () ->
            assertThat(ann.client().request(7700, 1).at("/data/node").asInt()).isEqualTo(survivor));
  }

  private String streams() throws IOException {
    return cluster.redis.cli("SCAN", "0", "COUNT", "100000", "TYPE", "stream");
  }
}
