package dev.tactus.bench.load;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;

/** Players on WebSockets, who each get a message at each tick. The caller's thread runs them. */
public interface TickLoad extends Closeable {
  /**
   * What the players got in a stretch of play.
   *
   * @param bytes with the WebSocket heads
   * @param jitterP99Millis how far the time between a player's messages is from a tick's length
   */
  record Spell(int messages, long bytes, double jitterP99Millis) {
    /** Takes a jitter for each message, in nanoseconds. */
    static Spell of(LongStream jitters, long bytes) {
      long[] sorted = jitters.sorted().toArray();
      return new Spell(
          sorted.length,
          bytes,
          sorted.length == 0 ? Double.NaN : (double) sorted[sorted.length * 99 / 100] / 1e6);
    }

    public double bytesAMessage() {
      return (double) bytes / messages;
    }
  }

  /** Throws if the server sends something wrong. */
  Spell play(Duration time) throws IOException;

  /** Throws if the last spell left some player unserved. */
  void checkAllServed() throws IOException;
}
