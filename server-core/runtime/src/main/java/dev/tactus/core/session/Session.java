package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import dev.tactus.core.config.Conf;
import org.jspecify.annotations.Nullable;

/**
 * A player's time online, across connections. Pushing is safe on any thread; attaching and
 * detaching happen on the turn of the login service.
 */
public final class Session implements PushTarget {

  final Player player;

  /** What a resume must show; null before the first attachment. */
  @Nullable Numbering numbering;

  long expiryTimer;

  private final Conf.Sessions limits;
  private ResumeBuffer backlog;
  private volatile @Nullable ClientConnection peer;
  private volatile long attachment = AWAY;
  private volatile int roundTripMillis;

  /** One run of {@code seq}. A client that missed the start of a new one shows the old tag. */
  record Numbering(String secretHash, String tag) {}

  Session(Player player, Conf.Sessions limits) {
    this.player = player;
    this.limits = limits;
    this.backlog = new ResumeBuffer(limits);
  }

  /** Sends a push once and in order, now or at the resume. */
  public synchronized void push(PushMessage notice) {
    long seq = backlog.add(notice);
    if (peer != null) {
      peer.push(notice, seq);
    }
  }

  /**
   * Sends a push if that attachment is the current one and keeps up, and returns whether it did.
   */
  public synchronized boolean pushTransient(PushMessage notice, long only) {
    return peer != null && attachment == only && !peer.isCongested() && peer.push(notice, 0);
  }

  @Override
  public long attachment() {
    return attachment;
  }

  @Override
  public int roundTripMillis() {
    return roundTripMillis;
  }

  @Override
  public Player player() {
    return player;
  }

  @Override
  public @Nullable Connection connection() {
    ClientConnection now = peer;
    return now == null ? null : now.connection;
  }

  void setRoundTrip(int millis) {
    roundTripMillis = millis;
  }

  synchronized void acknowledge(ClientConnection from, long seen) {
    if (from.equals(peer)) {
      backlog.acknowledge(seen);
    }
  }

  synchronized @Nullable ClientConnection peer() {
    return peer;
  }

  /** Starts {@code seq} again. No push can come between the greeting and the new numbers. */
  synchronized void attachAfresh(ClientConnection next, long number, Runnable greet) {
    backlog = new ResumeBuffer(limits);
    attach(next, number, 0, greet);
  }

  /** Greets, then sends what follows {@code seen}; or does nothing, if some of that is gone. */
  synchronized boolean attach(ClientConnection next, long number, long seen, Runnable greet) {
    if (!backlog.reaches(seen)) {
      return false;
    }
    detach();
    peer = next;
    attachment = number;
    next.session = this;
    greet.run();
    backlog.acknowledge(seen);
    backlog.replay(next::push);
    return true;
  }

  /** Sends a last push, and closes the connection. */
  synchronized void dismiss(PushMessage why) {
    ClientConnection old = peer;
    if (old != null) {
      push(why);
      detach();
      old.close();
    }
  }

  synchronized void detach() {
    if (peer != null) {
      peer.session = null;
    }
    peer = null;
    attachment = AWAY;
  }
}
