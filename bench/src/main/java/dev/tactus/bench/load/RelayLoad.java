package dev.tactus.bench.load;

import dev.tactus.bench.plugin.Relay;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Players of {@link Relay}, who move ten times a second. */
public final class RelayLoad implements TickLoad {
  private static final long MOVE_NANOS = 100_000_000;
  private static final long TICK_NANOS = 1_000_000_000 / Relay.HERTZ;
  private static final int JOINS_AT_ONCE = 100;
  private static final int MOST_MOVES_BEHIND = 20;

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
  private final RoomProtocol protocol;
  private int nextToMove;
  private long broadcasts;

  public RelayLoad(RoomProtocol protocol, int port, int players) throws IOException {
    this.protocol = protocol;
    for (int i = 0; i < players; i++) {
      Member member = new Member(protocol.join(port, Relay.KIND, i), new RelayView(i));
      members.add(member);
      member.line.register(selector, member);
      selector.selectNow(); // A login's reply is timed, so it must not wait to be read.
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
  @Override
  public Spell play(Duration time) throws IOException {
    LongStream.Builder jitters = LongStream.builder();
    long began = System.nanoTime();
    long moves = 0;
    long bytes = 0;
    for (long elapsed = 0; elapsed < time.toNanos(); elapsed = System.nanoTime() - began) {
      for (; moves < elapsed * members.size() / MOVE_NANOS; moves++) {
        Member member = members.get(nextToMove++ % members.size());
        protocol.move(member.line, member.view.nextMove());
      }
      selector.select(1);
      bytes += hear(jitters);
    }
    return Spell.of(jitters.build(), bytes);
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
  @Override
  public void checkAllServed() throws IOException {
    for (Member member : members) {
      if (member.view.movesBehind() >= MOST_MOVES_BEHIND) {
        throw new IOException(
            "a player's last " + member.view.movesBehind() + " moves never showed");
      }
    }
  }

  /** Returns how many bytes came. */
  private long hear(LongStream.Builder jitters) throws IOException {
    long bytes = 0;
    for (SelectionKey key : selector.selectedKeys()) {
      Member member = (Member) key.attachment();
      bytes += member.line.read();
      long now = System.nanoTime();
      for (String message = member.line.poll(); message != null; message = member.line.poll()) {
        if (!member.view.isSeated() && RoomProtocol.isSuccess(message)) {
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
