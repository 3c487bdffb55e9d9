package dev.tactus.bench.load;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Players on WebSockets who have asked for a seat. It hands each the messages that arrive. */
public final class Seats<P extends Seats.Player> implements Closeable {
  private static final int JOINS_AT_ONCE = 100;

  /** What a load keeps for one player. */
  public interface Player {
    WebSocketLine line();

    boolean isSeated();

    /** The message has a character for each byte. Throws if it is wrong. */
    void onMessage(String message, long nanos) throws IOException;
  }

  private final Selector selector = Selector.open();
  private final List<P> players = new ArrayList<>();

  public Seats() throws IOException {}

  public List<P> players() {
    return Collections.unmodifiableList(players);
  }

  /** Returns once few enough are waiting for a seat that another player may ask. */
  public void add(P player) throws IOException {
    players.add(player);
    player.line().register(selector, player);
    selector.selectNow(); // A login's reply may be timed, so it must not wait to be read.
    readSelected();
    if (players.size() > JOINS_AT_ONCE) {
      awaitSeat(players.get(players.size() - 1 - JOINS_AT_ONCE));
    }
  }

  public void awaitAllSeated() throws IOException {
    for (P player : players) {
      awaitSeat(player);
    }
  }

  private void awaitSeat(P player) throws IOException {
    long began = System.nanoTime();
    while (!player.isSeated()) {
      if (Duration.ofNanos(System.nanoTime() - began).toMillis() > Wire.PATIENCE_MILLIS) {
        throw new IOException("a player never heard from their room");
      }
      read();
    }
  }

  /** Waits up to a millisecond for messages, and returns how many bytes came. */
  public long read() throws IOException {
    selector.select(1);
    return readSelected();
  }

  private long readSelected() throws IOException {
    long bytes = 0;
    for (SelectionKey key : selector.selectedKeys()) {
      Player player = (Player) key.attachment();
      WebSocketLine line = player.line();
      bytes += line.read();
      long now = System.nanoTime();
      for (String message = line.poll(); message != null; message = line.poll()) {
        player.onMessage(message, now);
      }
    }
    selector.selectedKeys().clear();
    return bytes;
  }

  @Override
  public void close() throws IOException {
    for (P player : players) {
      player.line().close();
    }
    selector.close();
  }
}
