package dev.tactus.bench;

import dev.tactus.bench.load.RoomProtocol;
import dev.tactus.bench.load.TickLoad;
import dev.tactus.bench.rig.Lab;
import dev.tactus.bench.rig.Results;
import dev.tactus.bench.rig.Rounds;
import dev.tactus.bench.rig.Samples;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The same full rooms on a node that records them, and on Colyseus. The servers take turns, and
 * each is frozen between its own, so that it costs the other nothing.
 */
final class BesideColyseus implements AutoCloseable {
  private static final Duration SETTLE = Duration.ofMillis(500);
  private static final Duration WINDOW = Duration.ofSeconds(2);

  /** Node.js's timers drift, so Colyseus ticks a little slower or faster than it is asked to. */
  private static final double TICK_RATE_TOLERANCE = 0.05;

  /** Seats the players on a server. */
  interface Seating {
    TickLoad seat(RoomProtocol protocol, int port) throws IOException;
  }

  /** One server's window. {@code secondsOfPlay} is the time that its messages would have filled. */
  record Turn(TickLoad.Spell spell, Duration cpu, double secondsOfPlay) {
    /** Scaled to the full work, so that a server gains nothing by missing ticks. */
    double percentOfACore() {
      return 100 * (double) cpu.toNanos() / 1e9 / secondsOfPlay;
    }
  }

  record Round(Turn ours, Turn theirs) {}

  private record Side(RoomProtocol protocol, Server server, TickLoad players) {}

  private final Lab lab;
  private final Path records;
  private final int messagesASecond;
  private final Side theirs;
  private final Side ours;

  BesideColyseus(Lab lab, int rooms, int messagesASecond, Seating seating)
      throws IOException, InterruptedException {
    this.lab = lab;
    this.messagesASecond = messagesASecond;
    Path data = lab.newFolder();
    records = data.resolve("records");
    theirs = fill(RoomProtocol.COLYSEUS, lab.colyseus(), seating);
    // The players send no pings to either server.
    ours =
        fill(RoomProtocol.TACTUS, lab.node("data_dir=" + data, "limits.idle_timeout=1h"), seating);
    if (openRecords().size() != rooms) {
      throw new IOException(rooms + " rooms have " + openRecords().size() + " records in " + data);
    }
  }

  private static Side fill(RoomProtocol protocol, Server server, Seating seating)
      throws IOException, InterruptedException {
    TickLoad players = seating.seat(protocol, server.webPort());
    server.setFrozen(true);
    return new Side(protocol, server, players);
  }

  /** Throws unless both servers deliver each tick, in the median round. */
  Results<Round> play(Rounds rounds) throws IOException, InterruptedException {
    Results<Round> results = Results.of(rounds, round -> playRound(round, rounds.warmUps()));
    checkTickRate("Tactus", results.samples(round -> round.ours().secondsOfPlay()));
    checkTickRate("Colyseus", results.samples(round -> round.theirs().secondsOfPlay()));
    return results;
  }

  /** Every other round goes in reverse, so that drift in the machine's speed favours neither. */
  private Round playRound(int round, int warmUps) throws IOException, InterruptedException {
    boolean isReversed = round % 2 == 1;
    Turn first = playTurn(isReversed ? theirs : ours);
    Turn second = playTurn(isReversed ? ours : theirs);
    if (round >= warmUps) {
      ours.players().checkAllServed();
      theirs.players().checkAllServed();
    }
    return isReversed ? new Round(second, first) : new Round(first, second);
  }

  private Turn playTurn(Side side) throws IOException, InterruptedException {
    side.server().setFrozen(false);
    side.players().play(SETTLE);
    Duration before = side.server().cpuTime();
    TickLoad.Spell spell = side.players().play(WINDOW);
    Duration cpu = side.server().cpuTime().minus(before);
    side.server().setFrozen(true);
    return new Turn(spell, cpu, (double) spell.messages() / messagesASecond);
  }

  private static void checkTickRate(String server, Samples secondsOfPlay) throws IOException {
    double share = secondsOfPlay.median() / (double) WINDOW.toSeconds();
    if (Math.abs(share - 1) > TICK_RATE_TOLERANCE) {
      throw new IOException("%s delivered %.1f%% of the ticks".formatted(server, 100 * share));
    }
  }

  /** The figures of CPU and jitter. Tactus's jitter must be under Colyseus's. */
  static List<Figure> cpuAndJitter(Results<Round> results, double cpuTarget) {
    Samples ourCpu = results.samples(round -> round.ours().percentOfACore());
    Samples theirCpu = results.samples(round -> round.theirs().percentOfACore());
    Samples ourJitter = results.samples(round -> round.ours().spell().jitterP99Millis());
    Samples theirJitter = results.samples(round -> round.theirs().spell().jitterP99Millis());
    return List.of(
        new Figure("CPU of one core, recording", ourCpu, "%.1f%%"),
        new Figure("The same on Colyseus", theirCpu, "%.1f%%"),
        new Figure("CPU, Tactus over Colyseus", ourCpu.over(theirCpu), "%.2fx").under(cpuTarget),
        new Figure("Tick jitter, 99th percentile", ourJitter, "%.1f ms"),
        new Figure("The same on Colyseus", theirJitter, "%.1f ms"),
        new Figure("Jitter, Tactus over Colyseus", ourJitter.over(theirJitter), "%.2fx").under(1));
  }

  /**
   * Plays on the node alone, and returns what all its records gain in a second's worth of ticks.
   */
  double recordedBytesASecond() throws IOException, InterruptedException {
    ours.server().setFrozen(false);
    ours.players().play(SETTLE);
    long before = recordedBytes();
    TickLoad.Spell spell = ours.players().play(WINDOW);
    long growth = recordedBytes() - before;
    ours.server().setFrozen(true);
    if (growth <= 0) {
      throw new IOException("the records in " + records + " have not grown");
    }
    return (double) growth * messagesASecond / spell.messages();
  }

  private long recordedBytes() throws IOException {
    return openRecords().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<Path> openRecords() throws IOException {
    try (Stream<Path> files = Files.walk(records)) {
      return files.filter(file -> file.getFileName().toString().startsWith("tmp_")).toList();
    }
  }

  /**
   * Has each server's own JavaScript client play one more room under the load, and throws unless
   * its state ends up as the room's view.
   */
  void checkWithRealClients(String kind) throws IOException, InterruptedException {
    String script = lab.home().resolve("bench/colyseus/check.js").toString();
    for (Side side : List.of(ours, theirs)) {
      side.server().setFrozen(false);
      String port = String.valueOf(side.server().webPort());
      Process client =
          new ProcessBuilder("timeout", "60", "node", script, side.protocol().name(), port, kind)
              .inheritIO()
              .start();
      while (client.isAlive()) {
        side.players().play(SETTLE);
      }
      side.server().setFrozen(true);
      if (client.exitValue() != 0) {
        throw new IOException("the client of " + side.protocol() + " doesn't have its room's view");
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Side side : List.of(ours, theirs)) {
      side.server().kill();
      side.players().close();
    }
  }
}
