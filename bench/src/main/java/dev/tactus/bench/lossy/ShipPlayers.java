package dev.tactus.bench.lossy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tactus.bench.load.Seats;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The same number of players on each transport's node. The thread that makes them runs them. */
public final class ShipPlayers implements Closeable {
  /** For each transport. Connecting takes round trips, so one at a time would take minutes. */
  private static final int CONNECTS_AT_ONCE = 20;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final ManualIoEventLoop datagrams =
      new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
  private final Seats<ShipPlayer> seats = new Seats<>();
  private final List<ShipPlayer> players = seats.players();
  private final List<ShipPlayer> onDatagrams;
  private final Map<ShipPlayer, Counts> atLastMark = new HashMap<>();
  private boolean isSteering;

  /** Returns once every player has had a state on their transport. */
  public ShipPlayers(int onEach) throws IOException, InterruptedException {
    seat(onEach);
    onDatagrams = players.stream().filter(one -> one.transport != Transport.WEBSOCKET).toList();
    for (int i = 0; i < onDatagrams.size(); i++) {
      onDatagrams.get(i).openDatagrams();
      awaitDatagrams(onDatagrams.subList(0, Math.max(0, i - 2 * CONNECTS_AT_ONCE)));
    }
    awaitDatagrams(onDatagrams);
  }

  private void seat(int onEach) throws IOException, InterruptedException {
    ExecutorService connecting = Executors.newCachedThreadPool();
    try {
      for (int first = 0; first < onEach; first += CONNECTS_AT_ONCE) {
        List<Callable<ShipPlayer>> batch = new ArrayList<>();
        for (int i = first; i < Math.min(onEach, first + CONNECTS_AT_ONCE); i++) {
          int number = i;
          for (Transport transport : Transport.values()) {
            batch.add(() -> new ShipPlayer(transport, number, datagrams));
          }
        }
        for (Future<ShipPlayer> connected : connecting.invokeAll(batch)) {
          seats.add(connected.get());
        }
      }
    } catch (ExecutionException failed) {
      throw new IOException("a player could not connect", failed.getCause());
    } finally {
      connecting.shutdown();
    }
    seats.awaitAllSeated();
  }

  private void awaitDatagrams(List<ShipPlayer> some) throws IOException {
    playUntil(some, ShipPlayer::hasHadDatagrams, "a state in a datagram");
  }

  /** Whether each player sends a numbered input at each tick. At first they only watch. */
  public void setSteering(boolean on) {
    isSteering = on;
  }

  /** Plays for a while, and returns what each transport's players had meanwhile. */
  public Map<Transport, Counts> play(Duration time) throws IOException {
    long began = System.nanoTime();
    Map<Transport, Counts> counts = totals(began);
    while (System.nanoTime() - began < time.toNanos()) {
      step();
    }
    totals(System.nanoTime())
        .forEach((transport, after) -> counts.merge(transport, after, (a, b) -> b.minus(a)));
    return counts;
  }

  private Map<Transport, Counts> totals(long now) {
    return players.stream()
        .collect(toMap(one -> one.transport, one -> one.counts(now), Counts::plus));
  }

  /** Begins the stretch of play that {@link #worstFallbackPercent} judges. */
  public void mark() {
    players.forEach(one -> atLastMark.put(one, one.counts(System.nanoTime())));
  }

  /** The highest share of states that any player of datagrams has had on their connection. */
  public double worstFallbackPercent() {
    return onDatagrams.stream()
        .map(one -> one.counts(System.nanoTime()).minus(requireNonNull(atLastMark.get(one))))
        .mapToDouble(since -> 100.0 * since.statesOnConnection() / since.states())
        .max()
        .orElseThrow();
  }

  /** Stops the rooms' worlds, and throws unless each player's state is their room's view. */
  public void checkStates() throws IOException {
    for (ShipPlayer player : players) {
      player.checkState();
    }
    playUntil(players, ShipPlayer::hasCheckedState, "their room's view");
  }

  private void playUntil(List<ShipPlayer> some, Predicate<ShipPlayer> has, String what)
      throws IOException {
    long began = System.nanoTime();
    for (ShipPlayer player : some) {
      while (!has.test(player)) {
        if (System.nanoTime() - began > PATIENCE.toNanos()) {
          throw new IOException("a player on " + player.transport + " never got " + what);
        }
        step();
      }
    }
  }

  private void step() throws IOException {
    seats.read();
    datagrams.runNow();
    long now = System.nanoTime();
    for (ShipPlayer player : players) {
      player.act(now, isSteering);
    }
  }

  @Override
  public void close() throws IOException {
    datagrams.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    while (!datagrams.isTerminated()) {
      datagrams.runNow();
    }
    seats.close();
  }
}
