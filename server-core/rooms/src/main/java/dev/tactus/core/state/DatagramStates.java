package dev.tactus.core.state;

import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.StateHead;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The states that one client has been sent as datagrams since its last frame, which is their
 * anchor.
 */
final class DatagramStates {
  /**
   * A client keeps as many states, and one that acknowledges none of them may lack their baseline.
   */
  private static final int MOST_UNACKNOWLEDGED = 128;

  /** A state as it was sent. */
  record Sent(PushMessage push, StateHead head) {}

  private final Deque<Version> unacknowledged = new ArrayDeque<>();
  private Version baseline;
  private @Nullable Sent last;
  private int repeats;
  private int idleTicks;

  DatagramStates(Version anchor) {
    baseline = anchor;
  }

  /** The newest version that the client is sure to get. */
  Version baseline() {
    return baseline;
  }

  long lastVersion() {
    return unacknowledged.isEmpty() ? baseline.number() : unacknowledged.getLast().number();
  }

  boolean isFull() {
    return unacknowledged.size() + repeats >= MOST_UNACKNOWLEDGED;
  }

  void onSent(Version version, Sent sent) {
    unacknowledged.add(version);
    last = sent;
    idleTicks = 0;
    if (sent.head().mustArrive()) {
      acknowledge(version.number());
    }
  }

  void acknowledge(long number) {
    while (!unacknowledged.isEmpty() && unacknowledged.element().number() <= number) {
      Version passed = unacknowledged.remove();
      if (passed.number() == number) {
        baseline = passed;
      }
    }
    repeats = 0;
    if (unacknowledged.isEmpty()) {
      last = null;
    }
  }

  /**
   * Call at each tick. Gives the last state if it may be lost and none has followed for so long.
   */
  @Nullable Sent repeatAfter(int ticks) {
    if (last == null || ++idleTicks <= ticks) {
      return null;
    }
    idleTicks = 0;
    repeats++;
    return last;
  }

  /**
   * Gives the last state for the connection, unless the client is sure to get it. It doesn't become
   * the baseline, since later states would then wait for the connection.
   */
  @Nullable Sent takeUnconfirmed() {
    Sent unconfirmed = last;
    last = null;
    return unconfirmed == null ? null : new Sent(unconfirmed.push(), unconfirmed.head().reliably());
  }
}
