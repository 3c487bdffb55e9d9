package dev.tactus.core.room;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.Service;
import dev.tactus.core.boot.Machine;
import dev.tactus.core.boot.Node;
import dev.tactus.core.cluster.Capabilities;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.plugin.Host;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.session.LooseRequests;
import dev.tactus.core.session.Protocol;
import dev.tactus.core.session.Relay;
import dev.tactus.core.session.Route;
import dev.tactus.core.value.RawData;
import dev.tactus.core.value.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A player's messages for a room that has left its node, and not reached the next. */
class ItineraryTest {
  private record Core(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  /** The gate has no link to the room's new node, so this shows that a message was sent on. */
  private static final String SENT_ON = "503 node_lost";

  private final List<String> answers = new ArrayList<>();
  private Node gate;
  private Route<RawData> route;
  private Itinerary itinerary;

  @BeforeEach
  void leaveNodeSeven(@TempDir Path home) {
    Conf conf = new ConfReader(home, Map.of()).parse("", "", List.of());
    Machine machine =
        Machine.simulated(
            new Simulation(), new Random(0), (request, over) -> new CompletableFuture<>());
    gate = new Node(home, conf, machine);
    Host host = gate.host();
    PluginScope core = new Core("tactus", new Values(), getClass().getClassLoader());
    ServiceCell cell = host.services().launch(core, "relay", self -> new Service() {});
    Relay relay =
        new Relay(
            host.mesh(),
            new Capabilities(host.mesh()),
            host.gateway(),
            host.rooms().directory,
            cell);
    route = relay.route(Protocol.IN_ROOM, 1, true, request -> {});
    itinerary = new Itinerary(relay);
    itinerary.update(7, List.of(new Berth("room", true, 1, true)), true);
  }

  @AfterEach
  void stop() {
    gate.close();
  }

  private void send(long deadline) {
    itinerary.send(LooseRequests.of(route, deadline, answers::add));
  }

  private void arrive() {
    itinerary.update(8, List.of(new Berth("room", true, 2, false)), false);
  }

  @Test
  void aMessagePastThoseThatWaitIsRefusedAndTheRestFollowTheRoom() {
    IntStream.range(0, 1024).forEach(number -> send(Long.MAX_VALUE));
    assertThat(answers).isEmpty();
    send(Long.MAX_VALUE);
    assertThat(answers).containsExactly("503 moving");

    answers.clear();
    arrive();
    assertThat(answers).hasSize(1024).containsOnly(SENT_ON);
  }

  @Test
  void aMessageWaitsOnlyUntilItsDeadline() {
    send(100);
    send(200);
    itinerary.beginSearch(99);
    assertThat(answers).isEmpty();

    itinerary.beginSearch(100);
    arrive();
    assertThat(answers).containsExactly("503 moving", SENT_ON);
  }
}
