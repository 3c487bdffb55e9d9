package dev.tactus.bench.load;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Players who only watch their room's state. They count and time its frames without decoding them,
 * so that they cost the same on either server.
 */
public final class StateLoad implements TickLoad {
  private static final int JOINS_AT_ONCE = 100;

  private static final class Member {
    final WebSocketLine line;
    boolean isSeated;
    long heardAt;
    int frames;

    Member(WebSocketLine line) {
      this.line = line;
    }
  }

  private final Selector selector = Selector.open();
  private final List<Member> members = new ArrayList<>();
  private final RoomProtocol protocol;
  private final long tickNanos;

  public StateLoad(RoomProtocol protocol, int port, String kind, int players, int hertz)
      throws IOException {
    this.protocol = protocol;
    this.tickNanos = 1_000_000_000 / hertz;
    for (int i = 0; i < players; i++) {
      Member member = new Member(protocol.join(port, kind, i));
      members.add(member);
      member.line.register(selector, member);
      hear(LongStream.builder());
      if (i >= JOINS_AT_ONCE) {
        awaitSeat(members.get(i - JOINS_AT_ONCE));
      }
    }
    for (Member member : members) {
      awaitSeat(member);
    }
  }

  private void awaitSeat(Member member) throws IOException {
    long began = System.nanoTime();
    while (!member.isSeated) {
      if (Duration.ofNanos(System.nanoTime() - began).toMillis() > Wire.PATIENCE_MILLIS) {
        throw new IOException("a player never got any state");
      }
      hear(LongStream.builder());
    }
  }

  @Override
  public Spell play(Duration time) throws IOException {
    members.forEach(member -> member.frames = 0);
    LongStream.Builder jitters = LongStream.builder();
    long bytes = 0;
    for (long began = System.nanoTime(); System.nanoTime() - began < time.toNanos(); ) {
      bytes += hear(jitters);
    }
    return Spell.of(jitters.build(), bytes);
  }

  /** All rooms tick alike, so nobody may have had under nine tenths of the mean. */
  @Override
  public void checkAllServed() throws IOException {
    IntSummaryStatistics frames = members.stream().mapToInt(one -> one.frames).summaryStatistics();
    if (frames.getMin() < 0.9 * frames.getAverage()) {
      throw new IOException("some players got fewer state frames than the others: " + frames);
    }
  }

  /** Returns how many bytes came. */
  private long hear(LongStream.Builder jitters) throws IOException {
    selector.select(1);
    long bytes = 0;
    for (SelectionKey key : selector.selectedKeys()) {
      Member member = (Member) key.attachment();
      bytes += member.line.read();
      long now = System.nanoTime();
      for (String message = member.line.poll(); message != null; message = member.line.poll()) {
        if (protocol.isState(message)) {
          jitters.add(Math.abs(now - member.heardAt - tickNanos));
          member.isSeated = true;
          member.heardAt = now;
          member.frames++;
        } else if (member.isSeated || !RoomProtocol.isSuccess(message)) {
          throw new IOException("expected state but got " + message);
        }
      }
    }
    selector.selectedKeys().clear();
    return bytes;
  }

  @Override
  public void close() throws IOException {
    for (Member member : members) {
      member.line.close();
    }
    selector.close();
  }
}
