package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.core.config.Conf;
import org.jspecify.annotations.Nullable;

/**
 * A player's time online, across connections. Pushing is safe on any thread; attaching and
 * detaching happen on the turn of the login service.
 */
public final class Session {
  /** The attachment of a player who has no connection. */
  public static final long AWAY = 0;

  final Player player;

  /** What a resume must show; null before the first attachment. */
  @Nullable Numbering numbering;

  long expiryTimer;

  private final Conf.Sessions limits;
  private Backlog backlog;
  private @Nullable Peer peer;
  private volatile long attachment = AWAY;
  private volatile int roundTripMillis;

  /** One run of {@code seq}. A client that missed the start of a new one shows the old tag. */
  record Numbering(String secretHash, String tag) {}

  Session(Player player, Conf.Sessions limits) {
    this.player = player;
    this.limits = limits;
    this.backlog = new Backlog(limits);
  }

  /** Sends a push once and in order, now or at the resume. */
  public synchronized void push(Notice notice) {
    long seq = backlog.add(notice);
    if (peer != null) {
      peer.push(notice.numbered(seq));
    }
  }

  /** Sends a push unless the client is away or behind, and returns whether it did. */
  public boolean pushTransient(Notice notice) {
    return pushTransient(notice, attachment);
  }

  /** As {@link #pushTransient(Notice)}, but only on this attachment's connection. */
  public synchronized boolean pushTransient(Notice notice, long only) {
    return peer != null
        && attachment == only
        && !peer.isCongested()
        && peer.push(notice.numbered(0));
  }

  /** A number that is new at each login and resume, or {@link #AWAY}. */
  public long attachment() {
    return attachment;
  }

  public int roundTripMillis() {
    return roundTripMillis;
  }

  void setRoundTrip(int millis) {
    roundTripMillis = millis;
  }

  synchronized void acknowledge(Peer from, long seen) {
    if (from.equals(peer)) {
      backlog.acknowledge(seen);
    }
  }

  synchronized @Nullable Peer peer() {
    return peer;
  }

  /** Starts {@code seq} again. No push can come between the greeting and the new numbers. */
  synchronized void attachAfresh(Peer next, long number, Runnable greet) {
    backlog = new Backlog(limits);
    attach(next, number, 0, greet);
  }

  /** Greets, then sends what follows {@code seen}; or does nothing, if some of that is gone. */
  synchronized boolean attach(Peer next, long number, long seen, Runnable greet) {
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
  synchronized void dismiss(Notice why) {
    Peer old = peer;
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
