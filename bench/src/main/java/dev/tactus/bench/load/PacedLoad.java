package dev.tactus.bench.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * An open loop: requests are due at even intervals, on the connections in turn, whatever the server
 * does. Each is timed from when it was due, so a stall counts against every request that it
 * delayed.
 */
public record PacedLoad(int connections, double perSecond) {
  /** What a connection's buffers hold. Further requests wait here, with their clocks running. */
  private static final int IN_FLIGHT = 128;

  /** Each request's time from due to answered, in nanoseconds. */
  public static final class Latencies {
    private final long[] sorted;

    Latencies(long[] nanos) {
      sorted = Arrays.stream(nanos).sorted().toArray();
    }

    /** The time within which this share of the requests was answered. */
    public double millisFor(double share) {
      return (double) sorted[(int) Math.ceil(share * sorted.length) - 1] / 1e6;
    }
  }

  /**
   * Sends what falls due in {@code time}, and waits for every reply.
   *
   * @throws IOException if a reply is wrong, out of order or missing
   */
  public Latencies run(int port, Duration time) throws IOException {
    List<EchoConnection> all = new ArrayList<>();
    try (Selector selector = Selector.open()) {
      for (int i = 0; i < connections; i++) {
        all.add(new EchoConnection(port, i, IN_FLIGHT, EchoLoad.Dialect.ENVELOPES, selector));
      }
      int each = (int) Math.ceil(perSecond * (double) time.toNanos() / 1e9 / connections);
      return new Schedule(all, each).follow(selector);
    } finally {
      for (EchoConnection connection : all) {
        connection.close();
      }
    }
  }

  /** Request {@code n} goes on connection {@code n % connections}, whose replies come in order. */
  private final class Schedule {
    private final List<EchoConnection> all;
    private final Map<EchoConnection, Integer> numbers = new HashMap<>();
    private final int each;
    private final int[] sent = new int[connections];
    private final int[] answered = new int[connections];
    private final long[] latencies;
    private final long began;

    Schedule(List<EchoConnection> all, int each) {
      this.all = all;
      this.each = each;
      all.forEach(connection -> numbers.put(connection, numbers.size()));
      latencies = new long[each * connections];
      began = System.nanoTime();
    }

    /** Polls, since a selector can't wait for less than a millisecond. */
    Latencies follow(Selector selector) throws IOException {
      long lastReply = began;
      for (int awaited = latencies.length; awaited > 0; ) {
        sendWhatIsDue();
        if (selector.selectNow() > 0) {
          lastReply = System.nanoTime();
        } else if (System.nanoTime() - lastReply
            > TimeUnit.MILLISECONDS.toNanos(Wire.PATIENCE_MILLIS)) {
          throw new IOException(awaited + " requests got no reply");
        }
        for (SelectionKey key : selector.selectedKeys()) {
          awaited -= receive(requireNonNull(numbers.get((EchoConnection) key.attachment())));
        }
        selector.selectedKeys().clear();
      }
      return new Latencies(latencies);
    }

    private void sendWhatIsDue() throws IOException {
      long latest = (long) ((double) (System.nanoTime() - began) * perSecond / 1e9);
      for (int i = 0; i < connections; i++) {
        long due = Math.min(each, Math.floorDiv(latest - i, connections) + 1);
        int count = (int) Math.min(due, answered[i] + IN_FLIGHT) - sent[i];
        if (count > 0) {
          all.get(i).send(count);
          sent[i] += count;
        }
      }
    }

    private int receive(int connection) throws IOException {
      int count = all.get(connection).receive();
      long now = System.nanoTime() - began;
      for (int i = 0; i < count; i++) {
        int request = answered[connection]++ * connections + connection;
        latencies[request] = now - (long) (request * 1e9 / perSecond);
      }
      return count;
    }
  }
}
