package dev.tactus.system;

import static dev.tactus.system.ClusterFixture.dataOf;
import static dev.tactus.system.RaceFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A primary dies while its replica is behind, and Redis itself promotes the replica. */
class RedisFailoverTest {
  /** Enough that some of their matches and purchases are on a cluster's first primary. */
  private static final int PLAYERS = 12;

  private static final long THOUGHT_NANOS = 20_000_000;

  private volatile boolean isOver;

  /** Moves and buys in turn, and checks that no answer goes back behind an earlier one. */
  private final class Player implements Callable<Void> {
    final WireClient client;
    volatile int purchases;
    private int moves;

    Player(int port, int number) throws IOException {
      client = WireClient.pack(port);
      dataOf(
          client.request(
              1001, 2, Map.of("method", "guest", "device", "the device of player " + number)));
      dataOf(client.request(1002, 2, Map.of("kind", "shift")));
    }

    @Override
    public Void call() throws IOException {
      try (client) {
        while (!isOver) {
          move();
          int number = purchases + 1;
          String purchase =
              "{\"type\":7,\"action\":1,\"index\":%d,\"key\":\"buy %d\"}"
                  .formatted(1_000_000 + number, number);
          int count =
              untilAnswered(
                  () -> {
                    client.sendText(purchase);
                    return client.reply(1_000_000 + number);
                  });
          assertThat(count).as("purchases").isEqualTo(number);
          purchases = number;
        }
        eventually(
            () -> assertThat(dataOf(client.request(7, 2)).asInt()).as("coins").isEqualTo(moves));
      }
      return null;
    }

    /** A move that got no answer may have been made, so the count can rise by more than one. */
    private void move() throws IOException {
      int count = untilAnswered(() -> client.request(1003, 1));
      assertThat(count).as("moves").isGreaterThan(moves);
      moves = count;
    }
  }

  private interface Attempt {
    JsonNode send() throws IOException;
  }

  private static int untilAnswered(Attempt attempt) throws IOException {
    while (true) {
      LockSupport.parkNanos(THOUGHT_NANOS);
      JsonNode reply = attempt.send();
      if (!List.of(503, 504).contains(reply.path("code").asInt())) {
        return dataOf(reply).asInt();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SENTINEL", "CLUSTER"})
  void nothingAcknowledgedIsLost(RedisProcess.Mode mode, @TempDir Path folder) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (RedisProcess redis =
            new RedisProcess(
                folder,
                mode,
                "--cluster-node-timeout",
                "2000",
                "--cluster-replica-validity-factor",
                "0");
        ServerProcess node = redis.serve(new ServerProcess(folder))) {
      PluginJars.plugin("wages").resource("Wages.java").writeTo(node.dropIn());
      node.set("limits.messages_per_second", 0).boot();
      if (mode == RedisProcess.Mode.CLUSTER) {
        redis.addReplica();
      }
      node.awaitReady();
      List<Player> players = new ArrayList<>();
      for (int number = 0; number < PLAYERS; number++) {
        players.add(new Player(node.tcpPort(), number));
      }
      List<Future<Void>> results = players.stream().map(threads::submit).toList();
      awaitPlay(players, results);

      redis.cutReplicaOff();
      node.awaitLog("no replica confirms");
      redis.failOver();
      awaitPlay(players, results);

      isOver = true;
      for (Future<Void> result : results) {
        result.get();
      }
      assertThat(node.log()).doesNotContain("has lost data", "is closed, since", "no replica left");
    } finally {
      threads.shutdownNow();
    }
  }

  private static void awaitPlay(List<Player> players, List<Future<Void>> results) {
    List<Integer> before = players.stream().map(player -> player.purchases).toList();
    for (int i = 0; i < PLAYERS; i++) {
      int index = i;
      eventually(
          () ->
              assertThat(
                      results.get(index).isDone()
                          || players.get(index).purchases > before.get(index) + 2)
                  .isTrue());
    }
  }
}
