package dev.tactus.bench;

import static java.util.Objects.requireNonNull;

import dev.tactus.bench.load.RelayLoad;
import dev.tactus.bench.load.RelayProtocol;
import dev.tactus.bench.plugin.Relay;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** 100 recorded rooms of 10 over WebSocket, beside Colyseus, which records nothing. */
final class WebSocketRooms implements Benchmark {
  private static final int ROOMS = 100;
  static final int PLAYERS = ROOMS * Relay.PLAYERS;
  private static final Duration SETTLE = Duration.ofMillis(500);
  private static final Duration WINDOW = Duration.ofSeconds(2);
  private static final Rounds ROUNDS = new Rounds(10, 5);

  @Override
  public String name() {
    return "ws-rooms";
  }

  @Override
  public List<Figure> run(Lab lab) throws IOException, InterruptedException {
    Path data = lab.newFolder();
    Server node = lab.node("data_dir=" + data);
    Server colyseus = lab.colyseus();
    // Colyseus fills first, since the node would drop players who sat idle meanwhile.
    try (Side theirs = new Side(colyseus, RelayProtocol.COLYSEUS, colyseus.port());
        Side ours = new Side(node, RelayProtocol.TACTUS, node.webPort())) {
      Map<String, Samples> cpu = ROUNDS.alternate(Map.of("ours", ours, "theirs", theirs));
      checkRecorded(data);
      Samples ourCpu = requireNonNull(cpu.get("ours"));
      Samples theirCpu = requireNonNull(cpu.get("theirs"));
      return List.of(
          new Figure("CPU of one core, recording", ourCpu, "%.1f%%"),
          new Figure("The same on Colyseus", theirCpu, "%.1f%%"),
          new Figure("CPU, Tactus over Colyseus", ourCpu.over(theirCpu), "%.2fx").under(0.5),
          new Figure("Tick jitter, 99th percentile", ours.jitter(), "%.1f ms"),
          new Figure("The same on Colyseus", theirs.jitter(), "%.1f ms"),
          new Figure("Jitter, Tactus over Colyseus", ours.jitter().over(theirs.jitter()), "%.2fx")
              .under(1));
    }
  }

  private static void checkRecorded(Path data) throws IOException {
    try (Stream<Path> files = Files.walk(data.resolve("records"))) {
      long records = files.filter(file -> file.getFileName().toString().startsWith("tmp_")).count();
      if (records != ROOMS) {
        throw new IOException(ROOMS + " rooms have " + records + " records in " + data);
      }
    }
  }

  /**
   * A server and its players. It is frozen between its turns, so that it costs the other nothing.
   */
  private static final class Side implements Rounds.Trial, AutoCloseable {
    private final Server server;
    private final RelayLoad players;
    private final List<Double> jitters = new ArrayList<>();

    Side(Server server, RelayProtocol protocol, int port) throws IOException, InterruptedException {
      this.server = server;
      players = new RelayLoad(protocol, port, PLAYERS);
      server.setFrozen(true);
    }

    /** The percentage of a core, scaled to the full work so that missing ticks gains nothing. */
    @Override
    public double measure() throws IOException, InterruptedException {
      server.setFrozen(false);
      players.play(SETTLE);
      Duration before = server.cpuTime();
      RelayLoad.Spell spell = players.play(WINDOW);
      Duration cpu = server.cpuTime().minus(before);
      server.setFrozen(true);
      players.checkMovesShow();
      jitters.add(spell.jitterP99Millis());
      double secondsOfPlay = (double) spell.broadcasts() / (Relay.HERTZ * PLAYERS);
      return 100 * (double) cpu.toNanos() / 1e9 / secondsOfPlay;
    }

    Samples jitter() {
      return new Samples(jitters.subList(ROUNDS.warmUps(), jitters.size()));
    }

    @Override
    public void close() throws IOException {
      server.kill();
      players.close();
    }
  }
}
