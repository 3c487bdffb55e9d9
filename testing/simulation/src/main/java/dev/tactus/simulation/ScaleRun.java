package dev.tactus.simulation;

import dev.tactus.core.config.Conf;
import dev.tactus.core.session.Protocol;
import dev.tactus.simulation.client.Client;
import dev.tactus.simulation.client.Wanted;
import dev.tactus.simulation.cluster.CallTracer;
import dev.tactus.simulation.cluster.Cluster;
import dev.tactus.simulation.cluster.Host;
import dev.tactus.simulation.cluster.Roles;
import dev.tactus.simulation.cluster.Settings;
import dev.tactus.simulation.game.TestGame;
import dev.tactus.simulation.world.EventQueue;
import dev.tactus.simulation.world.Traffic;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Counts what each operation costs in a cluster of some size, with the default heartbeat. */
final class ScaleRun {
  enum Operation {
    LOGIN("A login"),
    FIRST_JOIN("A join that makes a room"),
    JOIN("A join of a room that has space"),
    TICK("A tick, with two players at two gates"),
    TAKEOVER("The takeover of a room with two players"),
    /** Each node dials a node that it has lost, once, to learn whether its port is closed. */
    LOSS("Noticing that a node is dead"),
    IDLE("An idle second, for each node");

    final String label;

    Operation(String label) {
      this.label = label;
    }
  }

  /** The mean cost of one operation, over all nodes. */
  record Cost(double messages, double messageBytes, double calls, double callBytes) {}

  private static final int SAMPLES = 10;

  /**
   * A node writes to the store once, a resume window after its start, so that is over before the
   * counts.
   */
  private static final Settings DEFAULT_TIMES =
      new Settings(Duration.ofSeconds(10), Duration.ofSeconds(5));

  /** It covers the acknowledgements of reliable messages, which wait for up to a second. */
  private static final Duration AFTERMATH = Duration.ofMillis(1100);

  /** It covers what nodes do about a closed port if the first of them has done nothing. */
  private static final Duration TAKEOVER_AFTERMATH = Duration.ofMillis(2500);

  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final Set<String> PERIODIC = Set.of("beat", CallTracer.PERIODIC);

  private final Cluster cluster;
  private final EventQueue events;
  private final Traffic redis;
  private final Map<Operation, Cost> costs = new EnumMap<>(Operation.class);

  private ScaleRun(Cluster cluster) {
    this.cluster = cluster;
    this.events = cluster.events;
    this.redis = cluster.countRedisCalls();
  }

  /** The cluster has one mgr, two gates for each ten nodes, and game nodes for the rest. */
  static Map<Operation, Cost> measure(int nodes) {
    try (Cluster cluster = new Cluster(new EventQueue(nodes, null), DEFAULT_TIMES)) {
      ScaleRun run = new ScaleRun(cluster);
      int gates = Math.max(2, nodes / 5);
      cluster.checks.owners.stopSaving();
      cluster.start(
          IntStream.range(0, nodes)
              .mapToObj(index -> index == 0 ? Roles.FRONT : index < gates ? Roles.GATE : Roles.GAME)
              .toList());
      run.measureAll();
      return run.costs;
    }
  }

  private void measureAll() {
    events.run(DEFAULT_TIMES.heartbeat());
    Duration idle = DEFAULT_TIMES.heartbeat();
    Tally quiet = new Tally();
    quiet.add(() -> events.run(idle));
    costs.put(
        Operation.IDLE, quiet.mean(method -> true, idle.toSeconds() * cluster.hosts().size()));

    List<Host> gates = cluster.hostsWith(Conf.Role.GATE);
    List<Client> players =
        IntStream.range(0, 2 * SAMPLES)
            .mapToObj(index -> new Client("player " + index, cluster))
            .toList();
    Tally logins = new Tally();
    logins.add(
        () -> {
          for (int index = 0; index < players.size(); index++) {
            logIn(players.get(index), gates.get(index % gates.size()));
          }
          events.run(AFTERMATH);
        });
    costs.put(Operation.LOGIN, logins.mean(ScaleRun::isCaused, players.size()));

    Tally firstJoins = new Tally();
    Tally joins = new Tally();
    Tally takeovers = new Tally();
    for (int sample = 0; sample < SAMPLES; sample++) {
      List<Client> pair = players.subList(2 * sample, 2 * sample + 2);
      firstJoins.add(() -> join(pair.get(0), TestGame.DUEL));
      joins.add(() -> join(pair.get(1), TestGame.DUEL));
      takeOver(pair, takeovers);
      finish(pair.get(0));
    }
    costs.put(Operation.FIRST_JOIN, firstJoins.mean(ScaleRun::isCaused, SAMPLES));
    costs.put(Operation.JOIN, joins.mean(ScaleRun::isCaused, SAMPLES));
    costs.put(
        Operation.TAKEOVER,
        takeovers.mean(method -> isCaused(method) && !method.equals("dial"), takeovers.parts));
    costs.put(Operation.LOSS, takeovers.mean("dial"::equals, takeovers.parts));
    measureTicks(players.subList(0, 2));
  }

  private static boolean isCaused(String method) {
    return !PERIODIC.contains(method);
  }

  private void logIn(Client player, Host gate) {
    player.connect(gate);
    events.require(player::isWelcomed, LIMIT, () -> player + " can't log in");
  }

  private void join(Client player, String kind) {
    player.request(
        Protocol.ROOMS,
        Protocol.JOIN_OR_CREATE,
        null,
        new Wanted(kind, new TestGame.Options("", 1), false));
    events.require(() -> !player.seats.rooms().isEmpty(), LIMIT, () -> player + " can't join");
    events.run(AFTERMATH);
  }

  /** A node with the atBoot service is spared, since each node is told where that starts next. */
  private void takeOver(List<Client> pair, Tally tally) {
    String room = pair.get(0).seats.rooms().get(0);
    events.require(
        () ->
            pair.stream()
                .allMatch(
                    player ->
                        player
                            .seats
                            .boardOf(room)
                            .filter(board -> !board.entries().isEmpty())
                            .isPresent()),
        LIMIT,
        () -> "the room's timer doesn't fire: " + pair);
    events.run(AFTERMATH);
    Host host = cluster.hostOf(room).orElseThrow();
    if (host.number != cluster.checks.owners.nodeOfBank()) {
      tally.add(
          () -> {
            host.kill();
            events.require(
                () -> cluster.hostOf(room).isPresent(), LIMIT, () -> "no node takes the room over");
            events.run(TAKEOVER_AFTERMATH);
          });
      host.start();
    }
  }

  private void finish(Client player) {
    player.request(Protocol.IN_ROOM, TestGame.MOVE, player.seats.rooms().get(0), "last");
    events.require(() -> player.seats.rooms().isEmpty(), LIMIT, () -> player + " can't finish");
    events.run(AFTERMATH);
  }

  private void measureTicks(List<Client> pair) {
    pair.forEach(player -> join(player, TestGame.RACE));
    events.run(Duration.ofSeconds(3));
    String room = pair.get(0).seats.rooms().get(0);
    LongSupplier ticks = () -> pair.get(0).seats.boardOf(room).orElseThrow().ticks();
    long before = ticks.getAsLong();
    Tally tally = new Tally();
    tally.add(() -> events.run(Duration.ofSeconds(10)));
    costs.put(Operation.TICK, tally.mean(ScaleRun::isCaused, ticks.getAsLong() - before));
  }

  /** The traffic of some stretches of time, by method. */
  private final class Tally {
    private final Map<String, Traffic.Count> messages = new TreeMap<>();
    private final Map<String, Traffic.Count> calls = new TreeMap<>();
    int parts;

    void add(Runnable stretch) {
      cluster.network.traffic.countInto(messages);
      redis.countInto(calls);
      stretch.run();
      cluster.network.traffic.countInto(null);
      redis.countInto(null);
      parts++;
    }

    Cost mean(Predicate<String> which, long operations) {
      Traffic.Count sent = sum(messages, which);
      Traffic.Count made = sum(calls, which);
      double each = 1.0 / operations;
      return new Cost(
          sent.messages() * each, sent.bytes() * each, made.messages() * each, made.bytes() * each);
    }

    private Traffic.Count sum(Map<String, Traffic.Count> counts, Predicate<String> which) {
      return counts.entrySet().stream()
          .filter(count -> which.test(count.getKey()))
          .map(Map.Entry::getValue)
          .reduce(Traffic.Count.NONE, Traffic.Count::plus);
    }
  }
}
