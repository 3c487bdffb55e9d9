package dev.tactus.system;

import static dev.tactus.system.RaceFixture.eventually;
import static dev.tactus.system.Switchboard.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.client.Client;
import dev.tactus.client.Codec;
import dev.tactus.client.Options;
import dev.tactus.system.race.RaceMessages.Step;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Services and sessions across nodes. */
abstract class ClusterServiceChecks extends ClusterFixture {
  ClusterServiceChecks(RedisProcess.Mode mode) {
    super(mode);
  }

  @Test
  void aBootServiceRunsOnceForBothGates() throws IOException {
    JsonNode first = guest(east).ask(FORWARDER, HUB, null);
    JsonNode second = guest(west).ask(FORWARDER, HUB, null);
    assertThat(second.path("node")).isEqualTo(first.path("node"));
    assertThat(second.path("visits").asInt()).isEqualTo(first.path("visits").asInt() + 1);
    assertThat(games.values())
        .filteredOn(node -> node.log().contains("The hub is open"))
        .hasSize(1);
  }

  @Test
  void eachPlayerKeepsToOneInstanceOfAServiceOnEachGameNode() throws IOException {
    Set<Integer> homes = new HashSet<>();
    for (int i = 0; i < 40 && homes.size() < 2; i++) {
      Guest ann = guest(east);
      int home = ann.ask(FORWARDER, BRANCH, null).asInt();
      homes.add(home);
      Guest again = guest(west, ann.device());
      assertThat(again.ask(FORWARDER, BRANCH, null).asInt()).isEqualTo(home);
      assertThat(texts(again.at(home, "diary", ""))).containsOnlyOnce("online " + ann.id());
      assertThat(texts(again.at(otherThan(home), "diary", "")))
          .doesNotContain("online " + ann.id());
    }
    assertThat(homes).containsExactlyInAnyOrder(4, 5);
  }

  @Test
  void everyNodeIsListedWithItsRolesAndBuilds() throws IOException {
    JsonNode nodes = guest(east).at(4, "nodes", "");
    assertThat(nodes.findValuesAsText("id")).containsExactly("1", "3", "4", "5");
    assertThat(texts(nodes.at("/1/roles"))).containsExactly("gate", "login");
    assertThat(nodes.at("/3/builds/forwarder").asText())
        .isNotEmpty()
        .isEqualTo(nodes.at("/2/builds/forwarder").asText());
  }

  @Test
  void aRouteFailsAsItWouldOnOneNode() throws IOException {
    assertThat(outcome(connect(east).request(FORWARDER, HUB))).isEqualTo("401 login_required");
    WireClient ann = guest(east).client();
    assertThat(outcome(ann.request(FORWARDER, 99))).isEqualTo("404 no_route");
    assertThat(outcome(ann.request(FORWARDER, FORWARD, List.of(1)))).isEqualTo("400 bad_data");
    assertThat(outcome(ann.request(FORWARDER, FILTERED))).isEqualTo("403 banned");
    assertThat(outcome(ann.request(FORWARDER, FORWARD, forward("nobody", "note", ""))))
        .startsWith("503");
    for (int node : games.keySet()) {
      String branch = "branch-" + node;
      assertThat(outcome(ann.request(FORWARDER, FORWARD, forward(branch, "refuse", ""))))
          .isEqualTo("422 no_way");
      JsonNode thrown = ann.request(FORWARDER, FORWARD, forward(branch, "throw", "private detail"));
      assertThat(thrown.path("code").asInt()).isEqualTo(500);
      assertThat(thrown.toString()).doesNotContain("private detail");
    }
  }

  @Test
  void aKeyMakesARequestSafeToSendAgainAtAnotherGate() throws IOException {
    String keyed = "{\"type\":8,\"action\":4,\"index\":77,\"key\":\"once\"}";
    Guest ann = guest(east);
    ann.client().sendText(keyed);
    assertThat(dataOf(ann.client().reply(77)).asInt()).isEqualTo(1);
    Guest again = guest(west, ann.device());
    again.client().sendText(keyed);
    assertThat(dataOf(again.client().reply(77)).asInt()).isEqualTo(1);
    assertThat(again.ask(FORWARDER, EARN, null).asInt()).isEqualTo(2);
  }

  @Test
  void generatedMessagesReachARouteInEitherCodec() throws IOException {
    Step step = Step.newBuilder().setMetres(3).setEffort(0.5).build();
    try (Client client =
        new Client("tcp://127.0.0.1:" + west.port("native"), new Options().codec(Codec.PROTOBUF))) {
      assertThat(client.request(7, 1, step).join().as(Step.class)).isEqualTo(step);
    }
    assertThat(connect(east).request(7, 1, Map.of("metres", 3)).at("/data/metres").asInt())
        .isEqualTo(3);
  }

  @Test
  void anHttpRouteIsServedAtAGate() throws IOException {
    assertThat(
            Switchboard.http(
                east.webPort(),
                "POST /hook?q=a%20b",
                "X-Sign: 42",
                "Connection: close",
                "Content-Length: 4",
                "",
                "body"))
        .startsWith("HTTP/1.1 201")
        .containsIgnoringCase("x-seen: 42")
        .endsWith("a b body");
    assertThat(Switchboard.http(east.webPort(), "GET /absent", "Connection: close", "", ""))
        .startsWith("HTTP/1.1 404");
  }

  @Test
  void sendsAndCallsBetweenTwoServicesKeepTheirOrder() throws IOException {
    List<String> heard = texts(guest(east).at(4, "count", "branch-5"));
    assertThat(heard.stream().filter(note -> note.startsWith("count ")))
        .containsExactlyElementsOf(IntStream.range(0, 1000).mapToObj(i -> "count " + i).toList());
  }

  @Test
  void aTopicReachesEachSubscriberOnce() throws IOException {
    Guest ann = guest(east);
    ann.at(4, "publish", "first");
    ann.at(4, "publish", "second");
    for (int node : games.keySet()) {
      eventually(
          () ->
              assertThat(
                      texts(ann.at(node, "diary", "")).stream()
                          .filter(note -> note.startsWith("news ")))
                  .containsExactly("news first", "news second"));
    }
  }

  @Test
  void aServiceIsWatchedAndStoppedByItsHandle() throws IOException {
    Guest ann = guest(east);
    JsonNode handle = ann.at(5, "launch", "");
    assertThat(ann.at(4, "stop", handle).asText()).isEqualTo("ended");
    assertThat(games.get(5).log()).contains("The temp has stopped");
  }

  @Test
  void aNameThatAnotherNodeHasIsTaken() throws IOException {
    Guest ann = guest(east);
    for (String name : List.of("branch-4", "branch-5")) {
      assertThat(ann.ask(FORWARDER, FORWARD, forward("hub", "register", name)).asText())
          .contains(name, "taken");
    }
  }

  @Test
  void pushesAndKicksFindTheirGate() throws IOException {
    Guest ann = guest(east);
    Guest bob = guest(west);
    ann.at(4, "push", bob.id());
    assertThat(bob.client().push(FORWARDER, NEWS).asText()).isEqualTo("for you");
    ann.at(5, "pushToAll", "for all");
    assertThat(ann.client().push(FORWARDER, NEWS).asText()).isEqualTo("for all");
    assertThat(bob.client().push(FORWARDER, NEWS).asText()).isEqualTo("for all");

    int home = bob.ask(FORWARDER, BRANCH, null).asInt();
    ann.at(4, "kick", bob.id());
    assertThat(bob.client().push(1001, 100).path("reason").asText()).isEqualTo("cheating");
    assertThat(bob.client().untilClosed()).isEmpty();
    eventually(
        () -> assertThat(texts(ann.at(home, "diary", ""))).containsOnlyOnce("offline " + bob.id()));
    assertThat(outcome(connect(east).request(1001, 3, Map.of("resume", bob.resume()))))
        .startsWith("401");
  }

  @Test
  void aLoginGateOnAGameNodeDecidesAtBothGates() throws IOException {
    for (ServerProcess gate : List.of(east, west)) {
      assertThat(outcome(connect(gate).request(1001, 2, loginFrom("old"))))
          .isEqualTo("403 too_old");
    }
  }

  @Test
  void eachLuaServicesLoginGateIsAsked() throws IOException {
    assertThat(outcome(connect(east).request(1001, 2, loginFrom("red")))).isEqualTo("403 no_red");
    assertThat(outcome(connect(east).request(1001, 2, loginFrom("blue")))).isEqualTo("403 no_blue");
  }

  @Test
  void luasSingletonIsTheSameForEveryPlayer() throws IOException {
    for (int visit = 1; visit <= 8; visit++) {
      Guest guest = guest(visit % 2 == 0 ? east : west);
      assertThat(guest.ask(7700, 1, null).path("visits").asInt()).isEqualTo(visit);
    }
  }

  @Test
  void nobodyGetsInBeforeTheLoginGatesAreKnown() {
    assertThat(outcome(loginBeforeAnyGame)).isEqualTo("503 starting");
  }

  @Test
  void ofLoginsAtTwoGatesAtOnceOneStays() throws IOException {
    for (int round = 0; round < 10; round++) {
      Map<String, String> login = Map.of("method", "guest", "device", UUID.randomUUID().toString());
      List<WireClient> both = List.of(connect(east), connect(west));
      for (WireClient client : both) {
        client.send(1001, 2, login);
      }
      eventually(() -> assertThat(both).filteredOn(ClusterServiceChecks::isServed).hasSize(1));
    }
  }

  private static boolean isServed(WireClient client) {
    try {
      return client.request(FORWARDER, BRANCH).path("code").asInt() == 200;
    } catch (IOException closed) {
      return false;
    }
  }

  static int otherThan(int gameNode) {
    return gameNode == 4 ? 5 : 4;
  }
}
