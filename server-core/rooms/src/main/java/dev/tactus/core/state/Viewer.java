package dev.tactus.core.state;

import dev.tactus.api.Player;
import dev.tactus.core.capture.Weights;
import dev.tactus.core.session.PushTarget;
import org.jspecify.annotations.Nullable;

/** A player or a spectator of a room, and the state that their client has been sent. */
final class Viewer {
  static final long NOTHING = 0;

  final Player player;
  final boolean hasSeat;
  @Nullable View own;

  // These two are for a room with a budget.
  @Nullable BudgetedView budgeted;
  Weights weights = Weights.EQUAL;

  // The view includes the player's inputs up to this one, and that many more were waiting.
  long input;
  int waiting;
  long sentInput;

  /** The last version that went as a frame or as JSON. Null if the client needs a whole state. */
  @Nullable Version seen;

  // The connection and the form that the client got that version in.
  long seenOn = PushTarget.AWAY;
  boolean seenAsBinary;

  /** What has gone as datagrams since, if anything has. */
  @Nullable DatagramStates datagrams;

  Viewer(Player player, boolean hasSeat) {
    this.player = player;
    this.hasSeat = hasSeat;
  }

  long seenVersion() {
    return seen == null ? NOTHING : seen.number();
  }

  /** The next state will be whole. */
  void forgetState() {
    seen = null;
    datagrams = null;
  }
}
