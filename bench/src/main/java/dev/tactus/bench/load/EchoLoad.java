package dev.tactus.bench.load;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A closed loop: each connection sends a new request for each reply that it has checked. */
public record EchoLoad(int connections, int inFlight, Dialect dialect) {
  /** How requests are framed, and what comes back. */
  public enum Dialect {
    /** Tactus's default framing, and a reply with a code. */
    ENVELOPES,
    /** The framing of skynet's gate, and the request's own bytes. */
    MIRRORED
  }

  public EchoLoad(int connections, int inFlight) {
    this(connections, inFlight, Dialect.ENVELOPES);
  }

  /**
   * Keeps up the load for {@code time}, then waits for what is still in flight.
   *
   * @throws IOException if a reply is wrong, out of order or missing
   */
  public double repliesPerSecond(int port, Duration time) throws IOException {
    List<EchoConnection> all = new ArrayList<>();
    try (Selector selector = Selector.open()) {
      for (int i = 0; i < connections; i++) {
        all.add(new EchoConnection(port, i, inFlight, dialect, selector));
      }
      long start = System.nanoTime();
      for (EchoConnection connection : all) {
        connection.send(inFlight);
      }
      long replies = 0;
      long awaited = (long) connections * inFlight;
      while (awaited > 0) {
        if (selector.select(Wire.PATIENCE_MILLIS) == 0) {
          throw new IOException(awaited + " requests got no reply");
        }
        boolean goesOn = System.nanoTime() - start < time.toNanos();
        for (SelectionKey key : selector.selectedKeys()) {
          EchoConnection connection = (EchoConnection) key.attachment();
          int received = connection.receive();
          replies += received;
          if (goesOn) {
            connection.send(received);
          } else {
            awaited -= received;
          }
        }
        selector.selectedKeys().clear();
      }
      return replies * 1e9 / (System.nanoTime() - start);
    } finally {
      for (EchoConnection connection : all) {
        connection.close();
      }
    }
  }
}
