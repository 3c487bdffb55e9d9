package dev.tactus.bench;

import dev.tactus.bench.load.Observer;
import dev.tactus.bench.load.SocketPlayers;
import dev.tactus.bench.plugin.Probe.Vitals;
import dev.tactus.bench.rig.Server;
import java.io.IOException;
import java.time.Duration;

/** Full arena rooms on a node that has no others, with players on TCP who steer. */
final class ArenaPlay implements AutoCloseable {
  /**
   * What happened in a stretch of play. Shares are measured against what was due, so a tick that
   * never ran counts as late.
   *
   * @param traffic the share of the inputs sent or of the patches read, whichever is less
   */
  record Stretch(double onTime, double traffic, double cpuOfACore, double bytesForATick) {}

  private record Mark(Vitals node, long cpuNanos, long nanos, long inputs, long pushes) {}

  private static final int INPUTS_A_SECOND = 10;
  private static final Duration SETTLE = Duration.ofMillis(500);

  private final Server node;
  private final Observer observer;
  private final int rooms;
  private final SocketPlayers players;

  /** Fills any rooms that the last play left empty, since they take 5 s to close. */
  ArenaPlay(Server node, int rooms) throws IOException, InterruptedException {
    this.node = node;
    this.observer = new Observer(node.port());
    this.rooms = rooms;
    observer.await("spare rooms to close", now -> now.rooms() <= rooms);
    this.players =
        new SocketPlayers(
            node.port(), rooms * Arena.PLAYERS, Arena.KIND, Arena.STEER, Arena.STEERING);
    players.setSending(true);
  }

  Stretch watch(Duration time) throws IOException, InterruptedException {
    Thread.sleep(SETTLE.toMillis());
    Mark from = mark();
    Thread.sleep(time.toMillis());
    Mark to = mark();

    double ticksDue = (double) (to.node.nanos() - from.node.nanos()) / 1e9 * Arena.HERTZ * rooms;
    double ticksRun = (double) (to.node.ticksRun() - from.node.ticksRun());
    double playerSeconds = (double) (to.nanos - from.nanos) / 1e9 * rooms * Arena.PLAYERS;
    if (ticksRun == 0 || to.pushes == from.pushes) {
      throw new IOException("the rooms stood still");
    }
    return new Stretch(
        (double) (to.node.ticksOnTime() - from.node.ticksOnTime()) / ticksDue,
        Math.min(
                (double) (to.inputs - from.inputs) / INPUTS_A_SECOND,
                (double) (to.pushes - from.pushes) / Arena.HERTZ)
            / playerSeconds,
        // CPU is scaled to a full second of ticks, so that a node gains nothing by skipping some.
        (double) (to.cpuNanos - from.cpuNanos) / 1e9 / (ticksRun / Arena.HERTZ / rooms),
        (double) (to.node.allocatedBytes() - from.node.allocatedBytes()) / ticksRun);
  }

  private Mark mark() throws IOException {
    Vitals vitals = observer.read();
    if (vitals.rooms() != rooms) {
      throw new IOException("the players sit in " + vitals.rooms() + " rooms, not " + rooms);
    }
    return new Mark(
        vitals,
        node.cpuTime().toNanos(),
        System.nanoTime(),
        players.inputsSent(),
        players.pushes());
  }

  /** Frees the seats, for the next play. */
  void end() throws IOException, InterruptedException {
    players.logOut();
    observer.await("the players to leave", now -> now.players() == 0);
  }

  @Override
  public void close() throws IOException {
    players.close();
  }
}
