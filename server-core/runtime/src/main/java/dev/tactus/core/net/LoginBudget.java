package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import dev.tactus.core.timer.RateLimit;
import java.util.function.Consumer;

/**
 * The bytes, errors and time that a connection may spend before its login. A game may serve clients
 * that never log in, so each request that one of its routes accepts renews the budget. Used on the
 * connection's thread.
 */
public final class LoginBudget {
  static final int ERRORS = 16;

  /** Room for handshakes, heads and pings, beside one message of the largest size. */
  private static final int SPARE_BYTES = 64 << 10;

  /** A client that waits for a plugin to load asks no faster than this. */
  private static final int POLLS_A_SECOND = 100;

  private final long maxBytes;
  private final RateLimit polls = new RateLimit(POLLS_A_SECOND);
  private final Consumer<String> cutOff;
  private long bytes;
  private long accepted;
  private long errors;
  private boolean isLoggingIn;
  private volatile boolean isLoggedIn;

  LoginBudget(Limits limits, Consumer<String> cutOff) {
    this.maxBytes =
        (long) limits.maxFrameBytes() + Math.max(SPARE_BYTES, limits.maxFrameBytes() / 4);
    this.cutOff = cutOff;
  }

  /** A request has gone to one of the game's routes. */
  public void onAccepted() {
    accepted++;
    bytes = 0;
  }

  /** A request that was accepted has turned out to need a login, which another node knew. */
  public void onLoginRequired() {
    accepted--;
    onError();
  }

  /** A message was malformed, or asked for something that it can't have. */
  public void onError() {
    if (++errors >= ERRORS + accepted) {
      exceed("made " + errors + " errors");
    }
  }

  /** A route may be missing only for now, so asking for one is an error only if it is done fast. */
  public void onNoRoute(long now) {
    if (!polls.tryTake(now)) {
      onError();
    }
  }

  /** What a client sends behind its login is judged once that has been answered. */
  public void setLoggingIn(boolean isLoggingIn) {
    this.isLoggingIn = isLoggingIn;
  }

  /** Ends the budget for good. */
  public void onLogin() {
    isLoggedIn = true;
  }

  /** Safe on any thread. */
  boolean isLoggedIn() {
    return isLoggedIn;
  }

  void onRead(int count) {
    bytes += count;
  }

  /** What has been read since the last accepted request. */
  long bytes() {
    return bytes;
  }

  void checkBytes() {
    if (bytes > maxBytes && !isLoggingIn) {
      exceed("sent over " + maxBytes + " bytes");
    }
  }

  void onTimeout() {
    if (accepted <= 0) {
      exceed("spent limits.login_timeout");
    }
  }

  private void exceed(String deed) {
    if (!isLoggedIn) {
      cutOff.accept("it " + deed + " without logging in");
    }
  }
}
