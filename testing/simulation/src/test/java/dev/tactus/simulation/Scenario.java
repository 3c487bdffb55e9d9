package dev.tactus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Reply;
import dev.tactus.simulation.client.Wanted;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.cluster.Roles;
import dev.tactus.simulation.cluster.Settings;
import dev.tactus.simulation.game.Board;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.EventQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/**
 * A cluster with two gates and two game nodes, whose tests choose the faults. All checks of a
 * seeded run apply.
 */
abstract class Scenario {
  static final Duration SECOND = Duration.ofSeconds(1);

  /** A lease, and the time to see that it has lapsed. */
  static final Duration FAILOVER = Duration.ofMillis(2500);

  final EventQueue events = new EventQueue(1, null);
  final Cluster cluster = new Cluster(events, Settings.QUICK);
  final Host gate;
  final Host otherGate;

  private final List<Client> clients = new ArrayList<>();
  private int lastMove;

  Scenario() {
    cluster.start(List.of(Roles.FRONT, Roles.FRONT, Roles.GAME, Roles.GAME));
    gate = cluster.host(1);
    otherGate = cluster.host(2);
    events.run(FAILOVER);
  }

  @AfterEach
  void checkAndClose() {
    cluster.close();
    clients.forEach(client -> client.seats.checkAtEnd());
    events.throwIfViolated();
  }

  void within(Duration limit, String what, BooleanSupplier condition) {
    events.require(condition, limit, () -> "it doesn't happen in " + limit + " that " + what);
  }

  Client logIn(String name, Host at) {
    Client client = new Client(name, cluster);
    clients.add(client);
    reconnect(client, at, SECOND);
    return client;
  }

  void reconnect(Client client, Host at, Duration limit) {
    client.connect(at);
    within(limit, client.name + " is logged in", client::isWelcomed);
  }

  /** The data of a reply that must come in time, and succeed. */
  JsonNode await(CompletableFuture<Reply> answer, Duration limit) {
    within(limit, "a request is answered", answer::isDone);
    Reply reply = answer.join();
    assertThat(reply.code()).as(reply.reason()).isEqualTo(200);
    return reply.data();
  }

  static CompletableFuture<Reply> askToCreate(Client client, String kind) {
    return client.request(
        Protocol.ROOMS,
        Protocol.CREATE,
        null,
        new Wanted(kind, new TestGame.Options(client.name, 1000), true));
  }

  String create(Client client, String kind) {
    return awaitState(client, await(askToCreate(client, kind), SECOND).path("room").asText());
  }

  static CompletableFuture<Reply> askToVisit(Client client) {
    return client.request(TestGame.HALL, TestGame.VISIT, null, new TestGame.Options("north", 1000));
  }

  String enterWorld(Client client) {
    String room = await(askToVisit(client), SECOND).asText();
    await(client.request(Protocol.ROOMS, Protocol.JOIN, null, Map.of("room", room)), SECOND);
    return awaitState(client, room);
  }

  private String awaitState(Client client, String room) {
    within(SECOND, "the state comes", () -> client.seats.boardOf(room).isPresent());
    return room;
  }

  static Board boardOf(Client client, String room) {
    return client.seats.boardOf(room).orElseThrow();
  }

  /** Makes a move, which the player must see in time. */
  void play(Client client, String room, Duration limit) {
    String move = "move " + ++lastMove;
    client.request(Protocol.IN_ROOM, TestGame.MOVE, room, Integer.toString(lastMove));
    within(
        limit, client.name + " sees " + move, () -> boardOf(client, room).entries().contains(move));
  }

  void deposit(Client client, Duration limit) {
    await(
        client.request(
            TestGame.HALL,
            TestGame.DEPOSIT,
            null,
            new TestGame.Payment("deposit " + ++lastMove, "")),
        limit);
  }

  Host hostOf(String room) {
    return cluster.hostOf(room).orElseThrow();
  }

  Host bankHost() {
    return cluster.host(cluster.checks.owners.nodeOfBank());
  }

  Host otherGameNode(Host one) {
    return cluster.host(one.number == 3 ? 4 : 3);
  }

  /** Returns what heals it. */
  Runnable cut(int one, int other) {
    Runnable there = cluster.network.wire(one, other).cut.begin();
    Runnable back = cluster.network.wire(other, one).cut.begin();
    return () -> {
      there.run();
      back.run();
    };
  }
}
