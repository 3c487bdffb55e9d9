package dev.tactus.bench.load;

import dev.tactus.bench.plugin.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Players of {@link Relay}, who move ten times a second. */
public final class RelayLoad implements TickLoad {
  private static final long MOVE_NANOS = 100_000_000;
  private static final long TICK_NANOS = 1_000_000_000 / Relay.HERTZ;
  private static final int MOST_MOVES_BEHIND = 20;

  private final class Member implements Seats.Player {
    final WebSocketLine line;
    final RelayView view;
    long loggedInAt = Long.MAX_VALUE;
    private long heardAt;

    Member(WebSocketLine line, RelayView view) {
      this.line = line;
      this.view = view;
    }

    @Override
    public WebSocketLine line() {
      return line;
    }

    @Override
    public boolean isSeated() {
      return view.isSeated();
    }

    @Override
    public void onMessage(String message, long nanos) throws IOException {
      if (!isSeated() && RoomProtocol.isSuccess(message)) {
        loggedInAt = Math.min(loggedInAt, nanos);
        return;
      }
      view.check(protocol.digitsOf(message));
      jitters.add(Math.abs(nanos - heardAt - TICK_NANOS));
      heardAt = nanos;
      broadcasts++;
    }
  }

  private final Seats<Member> seats = new Seats<>();
  private final List<Member> members = seats.players();
  private final RoomProtocol protocol;
  private LongStream.Builder jitters = LongStream.builder();
  private int nextToMove;
  private long broadcasts;

  public RelayLoad(RoomProtocol protocol, int port, int players) throws IOException {
    this.protocol = protocol;
    for (int i = 0; i < players; i++) {
      seats.add(new Member(protocol.join(port, Relay.KIND, i), new RelayView(i)));
    }
    seats.awaitAllSeated();
  }

  /**
   * Plays for a while, with the moves spread evenly over it.
   *
   * @throws IOException if a broadcast is wrong or missing, or the moves don't show
   */
  @Override
  public Spell play(Duration time) throws IOException {
    jitters = LongStream.builder();
    long began = System.nanoTime();
    long moves = 0;
    long bytes = 0;
    for (long elapsed = 0; elapsed < time.toNanos(); elapsed = System.nanoTime() - began) {
      for (; moves < elapsed * members.size() / MOVE_NANOS; moves++) {
        Member member = members.get(nextToMove++ % members.size());
        protocol.move(member.line, member.view.nextMove());
      }
      bytes += seats.read();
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

  @Override
  public void close() throws IOException {
    seats.close();
  }
}
