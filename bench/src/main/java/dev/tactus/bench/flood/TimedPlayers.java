package dev.tactus.bench.flood;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.bench.load.Caller;
import dev.tactus.bench.plugin.Echo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/**
 * Players who have logged in, and whose requests fall due at even intervals. Each is timed from
 * when it was due, so a stall counts against every request that it delays.
 */
public final class TimedPlayers implements AutoCloseable {
  private static final int PLAYERS = 20;
  private static final long INTERVAL_NANOS = 500_000;

  private final List<Caller> players = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public TimedPlayers(int port) throws IOException {
    for (int i = 0; i < PLAYERS; i++) {
      players.add(new Caller(port));
      players.get(i).call(1001, 2, Map.of("method", "guest", "device", "benchmark device " + i));
    }
  }

  /** Plays for this long while {@code meanwhile} runs. Returns the 99th percentile in ms. */
  public double slowestPercent(Duration time, Callable<?> meanwhile)
      throws IOException, InterruptedException {
    long[] latencies = new long[(int) (time.toNanos() / INTERVAL_NANOS)];
    long began = System.nanoTime() + Duration.ofMillis(20).toNanos();
    List<Future<?>> work = new ArrayList<>();
    for (int i = 0; i < PLAYERS; i++) {
      int player = i;
      work.add(threads.submit(() -> play(player, began, latencies)));
    }
    awaitTime(began);
    work.add(threads.submit(meanwhile));
    try {
      for (Future<?> one : work) {
        one.get();
      }
    } catch (ExecutionException failed) {
      throw new IOException(failed.getCause());
    }
    Arrays.sort(latencies);
    return (double) latencies[latencies.length * 99 / 100] / 1e6;
  }

  private long[] play(int player, long began, long[] latencies) throws IOException {
    for (int request = player; request < latencies.length; request += PLAYERS) {
      long due = began + request * INTERVAL_NANOS;
      awaitTime(due);
      JsonNode reply = players.get(player).call(Echo.TYPE, Echo.ACTION, new Echo.Note(request, ""));
      latencies[request] = System.nanoTime() - due;
      if (reply.path("number").asInt() != request) {
        throw new IOException("request " + request + " got " + reply);
      }
    }
    return latencies;
  }

  private static void awaitTime(long due) {
    for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    for (Caller player : players) {
      player.close();
    }
  }
}
