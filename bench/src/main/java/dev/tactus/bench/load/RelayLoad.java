package dev.tactus.bench.load;

import dev.tactus.bench.plugin.Relay;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Players of {@link Relay} on WebSockets, who move ten times a second. The caller's thread runs
 * them.
 */
public final class RelayLoad implements AutoCloseable {
  private static final long MOVE_NANOS = 100_000_000;
  private static final long TICK_NANOS = 1_000_000_000 / Relay.HERTZ;
  private static final int JOINS_AT_ONCE = 100;
  private static final int MOST_MOVES_BEHIND = 20;

  /** Jitter is how far the time between a player's broadcasts is from a tick's length. */
  public record Spell(int broadcasts, double jitterP99Millis) {}

  private static final class Member {
    final WebSocketLine line;
    final RelayView view;
    long loggedInAt = Long.MAX_VALUE;
    long heardAt;

    Member(WebSocketLine line, RelayView view) {
      this.line = line;
      this.view = view;
    }
  }

  private final Selector selector = Selector.open();
  private final List<Member> members = new ArrayList<>();
  private final RelayProtocol protocol;
  private int nextToMove;
  private long broadcasts;

  public RelayLoad(RelayProtocol protocol, int port, int players) throws IOException {
    this.protocol = protocol;
    for (int i = 0; i < players; i++) {
      Member member = new Member(protocol.join(port, i), new RelayView(i));
      members.add(member);
      member.line.register(selector, member);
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
    while (!member.view.isSeated()) {
      if (Duration.ofNanos(System.nanoTime() - began).toMillis() > Wire.PATIENCE_MILLIS) {
        throw new IOException("a player never got a broadcast");
      }
      selector.select(1);
      hear(LongStream.builder());
    }
  }

  /**
   * Plays for a while, with the moves spread evenly over it.
   *
   * @throws IOException if a broadcast is wrong or missing, or the moves don't show
   */
  public Spell play(Duration time) throws IOException {
    LongStream.Builder jitters = LongStream.builder();
    long began = System.nanoTime();
    long moves = 0;
    for (long elapsed = 0; elapsed < time.toNanos(); elapsed = System.nanoTime() - began) {
      for (; moves < elapsed * members.size() / MOVE_NANOS; moves++) {
        Member member = members.get(nextToMove++ % members.size());
        protocol.move(member.line, member.view.nextMove());
      }
      selector.select(1);
      hear(jitters);
    }
    long[] sorted = jitters.build().sorted().toArray();
    return new Spell(
        sorted.length,
        sorted.length == 0 ? Double.NaN : (double) sorted[sorted.length * 99 / 100] / 1e6);
  }

  /**
   * The broadcasts so far, over one for each tick that has been due since the reply to a player's
   * login, which is when their join begins. Only Tactus sends such a reply.
   */
  public double shareDelivered() {
    long now = System.nanoTime();
    double due = members.stream().mapToDouble(member -> now - member.loggedInAt).sum() / TICK_NANOS;
    return (double) broadcasts / due;
  }

  /** Throws if some player's moves have not shown for two seconds of play. */
  public void checkMovesShow() throws IOException {
    for (Member member : members) {
      if (member.view.movesBehind() >= MOST_MOVES_BEHIND) {
        throw new IOException(
            "a player's last " + member.view.movesBehind() + " moves never showed");
      }
    }
  }

  private void hear(LongStream.Builder jitters) throws IOException {
    for (SelectionKey key : selector.selectedKeys()) {
      Member member = (Member) key.attachment();
      member.line.read();
      long now = System.nanoTime();
      for (String message = member.line.poll(); message != null; message = member.line.poll()) {
        if (!member.view.isSeated() && RelayProtocol.isSuccess(message)) {
          member.loggedInAt = Math.min(member.loggedInAt, now);
          continue;
        }
        member.view.check(protocol.digitsOf(message));
        jitters.add(Math.abs(now - member.heardAt - TICK_NANOS));
        member.heardAt = now;
        broadcasts++;
      }
    }
    selector.selectedKeys().clear();
  }

  @Override
  public void close() throws IOException {
    for (Member member : members) {
      member.line.close();
    }
    selector.close();
  }
}
