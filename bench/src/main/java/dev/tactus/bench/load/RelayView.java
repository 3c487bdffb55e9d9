package dev.tactus.bench.load;

import dev.tactus.bench.plugin.Relay;
import java.io.IOException;

/**
 * One player's check of their broadcasts: no tick is missing, and their own moves show in order.
 */
final class RelayView {
  private static final long FIRST_MOVE = 1_000_000_000;

  /** Nine digits, which begin each of this player's moves. */
  private final String name;

  private long tick;
  private long sent;
  private long shown;

  RelayView(int player) {
    name = String.valueOf(100_000_000 + player);
  }

  boolean isSeated() {
    return tick != 0;
  }

  String nextMove() {
    return name + (FIRST_MOVE + ++sent);
  }

  void check(String digits) throws IOException {
    long next = Long.parseLong(digits, 0, Relay.TICK_DIGITS, 10);
    long move = ownMoveIn(digits);
    if ((isSeated() && next != tick + 1) || move < shown || move > sent) {
      throw new IOException(
          "after tick %d and move %d of %d, player %s got %s"
              .formatted(tick, shown, sent, name, digits));
    }
    tick = next;
    shown = move;
  }

  /** How many moves were sent and have yet to show. */
  long movesBehind() {
    return sent - shown;
  }

  private long ownMoveIn(String digits) {
    for (int seat = Relay.TICK_DIGITS; seat < digits.length(); seat += Relay.MOVE_DIGITS) {
      if (digits.startsWith(name, seat)) {
        return Long.parseLong(digits, seat + name.length(), seat + Relay.MOVE_DIGITS, 10)
            - FIRST_MOVE;
      }
    }
    return 0;
  }
}
