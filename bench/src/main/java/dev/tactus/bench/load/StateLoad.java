package dev.tactus.bench.load;

import java.io.IOException;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.stream.LongStream;

/**
 * Players who only watch their room's state. They count and time its frames without decoding them,
 * so that they cost the same on either server.
 */
public final class StateLoad implements TickLoad {
  private final class Member implements Seats.Player {
    private final WebSocketLine line;
    private boolean isSeated;
    private long heardAt;
    int frames;

    Member(WebSocketLine line) {
      this.line = line;
    }

    @Override
    public WebSocketLine line() {
      return line;
    }

    @Override
    public boolean isSeated() {
      return isSeated;
    }

    @Override
    public void onMessage(String message, long nanos) throws IOException {
      if (protocol.isState(message)) {
        jitters.add(Math.abs(nanos - heardAt - tickNanos));
        isSeated = true;
        heardAt = nanos;
        frames++;
      } else if (isSeated || !RoomProtocol.isSuccess(message)) {
        throw new IOException("expected state but got " + message);
      }
    }
  }

  private final Seats<Member> seats = new Seats<>();
  private final RoomProtocol protocol;
  private final long tickNanos;
  private LongStream.Builder jitters = LongStream.builder();

  public StateLoad(RoomProtocol protocol, int port, String kind, int players, int hertz)
      throws IOException {
    this.protocol = protocol;
    this.tickNanos = 1_000_000_000 / hertz;
    for (int i = 0; i < players; i++) {
      seats.add(new Member(protocol.join(port, kind, i)));
    }
    seats.awaitAllSeated();
  }

  @Override
  public Spell play(Duration time) throws IOException {
    seats.players().forEach(member -> member.frames = 0);
    jitters = LongStream.builder();
    long bytes = 0;
    for (long began = System.nanoTime(); System.nanoTime() - began < time.toNanos(); ) {
      bytes += seats.read();
    }
    return Spell.of(jitters.build(), bytes);
  }

  /** All rooms tick alike, so nobody may have had under nine tenths of the mean. */
  @Override
  public void checkAllServed() throws IOException {
    IntSummaryStatistics frames =
        seats.players().stream().mapToInt(one -> one.frames).summaryStatistics();
    if (frames.getMin() < 0.9 * frames.getAverage()) {
      throw new IOException("some players got fewer state frames than the others: " + frames);
    }
  }

  @Override
  public void close() throws IOException {
    seats.close();
  }
}
