package dev.tactus.bench;

import static dev.tactus.bench.lossy.Transport.WEBSOCKET;
import static java.util.Objects.requireNonNull;

import dev.tactus.bench.lossy.Counts;
import dev.tactus.bench.lossy.LossyNetwork;
import dev.tactus.bench.lossy.ShipPlayers;
import dev.tactus.bench.lossy.Transport;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * The ships on each transport, over a network that delays and loses packets. The three nodes play
 * at the same time, so that changes in the machine's speed reach them alike.
 */
final class LossyTrial {
  private static final int PLAYERS_ON_EACH = 300;
  private static final Duration ROUND_TRIP = Duration.ofMillis(50);
  private static final List<Integer> LOSS_PERCENTS = List.of(0, 2, 10);
  private static final Duration SETTLE = Duration.ofMillis(500);
  private static final Duration WINDOW = Duration.ofSeconds(3);
  private static final Rounds CPU_ROUNDS = new Rounds(14, 7);
  private static final Rounds GAP_ROUNDS = new Rounds(1, 5);

  private static final int JUDGED_LOSS_PERCENT = 10;
  private static final double MOST_PERCENT_IN_GAPS = 2;
  private static final double MOST_CPU_RATIO = 1.3;
  private static final double MOST_FALLBACK_PERCENT = 2;
  private static final double TICK_RATE_TOLERANCE = 0.05;

  /** A node's CPU time: that of its process, and the kernel's for the packets that it received. */
  private record Cpu(Duration process, Duration receiving) {
    Cpu minus(Cpu earlier) {
      return new Cpu(process.minus(earlier.process), receiving.minus(earlier.receiving));
    }
  }

  /** One node's window. */
  private record Turn(Counts counts, Cpu cpu) {
    double processMicros() {
      return microsAState(cpu.process());
    }

    double micros() {
      return microsAState(cpu.process().plus(cpu.receiving()));
    }

    private double microsAState(Duration time) {
      return (double) time.toNanos() / 1e3 / (double) counts.states();
    }
  }

  private record Window(Map<Transport, Turn> turns) {
    Turn of(Transport transport) {
      return requireNonNull(turns.get(transport));
    }
  }

  private record CpuRound(Window watching, Window steering) {}

  private final LossyNetwork network;
  private final Map<Transport, Server> nodes;
  private final ShipPlayers players;
  private final List<Figure> figures = new ArrayList<>();

  private LossyTrial(LossyNetwork network, Map<Transport, Server> nodes, ShipPlayers players) {
    this.network = network;
    this.nodes = nodes;
    this.players = players;
  }

  static List<Figure> run(Lab lab) throws IOException, InterruptedException {
    try (LossyNetwork network = new LossyNetwork(Transport.values().length, ROUND_TRIP)) {
      Map<Transport, Server> nodes = new EnumMap<>(Transport.class);
      for (Transport transport : Transport.values()) {
        nodes.put(transport, startNode(lab, transport.host()));
      }
      try (ShipPlayers players = new ShipPlayers(PLAYERS_ON_EACH)) {
        return new LossyTrial(network, nodes, players).measure();
      }
    }
  }

  /** All of a node's players have one address, and they send no pings on their connections. */
  private static Server startNode(Lab lab, int host) throws IOException {
    String address = LossyNetwork.localAddress(host);
    return lab.node(
        "listeners.web.bind=" + address,
        "listeners.web.port=" + Transport.WEB_PORT,
        "listeners.udp.bind=" + address,
        "limits.connections_per_address=" + PLAYERS_ON_EACH,
        "limits.idle_timeout=1h");
  }

  private List<Figure> measure() throws IOException, InterruptedException {
    Results<CpuRound> cpu = Results.of(CPU_ROUNDS, this::playCpuRound);
    players.setSteering(false);
    for (int loss : LOSS_PERCENTS) {
      network.setLoss(loss);
      addGaps(loss, Results.of(GAP_ROUNDS, round -> playWindow()));
    }
    Samples fallback = Samples.of(players.worstFallbackPercent());
    figures.add(
        new Figure("States that fell back, for the worst player", fallback, "%.2f%%")
            .under(MOST_FALLBACK_PERCENT));
    network.setLoss(0); // Under loss, a few of so many requests would take TCP minutes.
    players.checkStates();

    addCpu("watches", windows(cpu, CpuRound::watching));
    Results<Window> steering = windows(cpu, CpuRound::steering);
    checkOneATick("inputs", steering, Counts::inputs);
    addCpu("steers", steering);
    return figures;
  }

  private CpuRound playCpuRound(int round) throws IOException {
    if (round == CPU_ROUNDS.warmUps()) {
      players.mark();
    }
    return new CpuRound(settleAndPlay(false), settleAndPlay(true));
  }

  private Window settleAndPlay(boolean isSteering) throws IOException {
    players.setSteering(isSteering);
    players.play(SETTLE);
    return playWindow();
  }

  private Window playWindow() throws IOException {
    Map<Transport, Cpu> before = readCpu();
    Map<Transport, Counts> counts = players.play(WINDOW);
    Map<Transport, Turn> turns = new EnumMap<>(Transport.class);
    for (Map.Entry<Transport, Cpu> after : readCpu().entrySet()) {
      Transport transport = after.getKey();
      Cpu used = after.getValue().minus(requireNonNull(before.get(transport)));
      turns.put(transport, new Turn(requireNonNull(counts.get(transport)), used));
    }
    return new Window(turns);
  }

  private Map<Transport, Cpu> readCpu() {
    Map<Transport, Cpu> cpu = new EnumMap<>(Transport.class);
    nodes.forEach(
        (transport, node) ->
            cpu.put(transport, new Cpu(node.cpuTime(), network.receiveTime(transport.host()))));
    return cpu;
  }

  private void addGaps(int loss, Results<Window> windows) {
    for (Transport transport : Transport.values()) {
      Figure gaps =
          new Figure(
              "Time in gaps at %d%% loss, on %s".formatted(loss, transport),
              samples(windows, transport, turn -> turn.counts().percentInGaps()),
              "%.2f%%");
      boolean isJudged = loss == JUDGED_LOSS_PERCENT && transport != WEBSOCKET;
      figures.add(isJudged ? gaps.under(MOST_PERCENT_IN_GAPS) : gaps);
    }
  }

  private void addCpu(String verb, Results<Window> windows) throws IOException {
    checkOneATick("states", windows, Counts::states);
    for (Transport transport : Transport.values()) {
      Samples micros = samples(windows, transport, Turn::micros);
      Samples process = samples(windows, transport, Turn::processMicros);
      String what = "CPU for a tick of a player who %s, on %s".formatted(verb, transport);
      figures.add(new Figure(what, micros, "%.1f us"));
      figures.add(new Figure("Of that, in the node's process", process, "%.1f us"));
      if (transport != WEBSOCKET) {
        Samples ratio = micros.over(samples(windows, WEBSOCKET, Turn::micros));
        String over = "%s over WebSocket, for one who %s".formatted(transport, verb);
        figures.add(new Figure(over, ratio, "%.2fx").under(MOST_CPU_RATIO));
      }
    }
  }

  /** A node must gain nothing by doing less than the others. */
  private static void checkOneATick(
      String what, Results<Window> windows, ToDoubleFunction<Counts> count) throws IOException {
    for (Transport transport : Transport.values()) {
      double share =
          samples(
                  windows,
                  transport,
                  turn -> count.applyAsDouble(turn.counts()) / turn.counts().ticksDue())
              .median();
      if (Math.abs(share - 1) > TICK_RATE_TOLERANCE) {
        throw new IOException(
            "%s carried %.1f%% of the %s that were due".formatted(transport, 100 * share, what));
      }
    }
  }

  private static Results<Window> windows(Results<CpuRound> cpu, Function<CpuRound, Window> half) {
    return new Results<>(cpu.rounds().stream().map(half).toList());
  }

  private static Samples samples(
      Results<Window> windows, Transport transport, ToDoubleFunction<Turn> figure) {
    return windows.samples(window -> figure.applyAsDouble(window.of(transport)));
  }
}
