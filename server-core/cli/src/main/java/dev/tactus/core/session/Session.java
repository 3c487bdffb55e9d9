package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.core.config.Conf;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A player's time online, across connections. Pushing is safe on any thread; attaching and
 * detaching happen on the turn of the login service.
 */
public final class Session implements PushTarget {
  /** The attachment of a player who has no connection. */
  public static final long AWAY = 0;

  final Player player;

  /** What a resume must show; null before the first attachment. */
  @Nullable Numbering numbering;

  long expiryTimer;

  /** Of two sessions of one player in a cluster, that with the higher rank is the later. */
  volatile long rank;

  private final Conf.Sessions limits;
  private ResumeBuffer backlog;
  private Set<String> roomsBehind = Set.of();
  private @Nullable ClientConnection peer;
  private volatile long attachment = AWAY;
  private volatile int roundTripMillis;

  /** One run of {@code seq}. A client that missed the start of a new one shows the old tag. */
  record Numbering(String secretHash, String tag) {}

  Session(Player player, Conf.Sessions limits) {
    this.player = player;
    this.limits = limits;
    this.backlog = new ResumeBuffer(limits);
  }

  @Override
  public synchronized void push(PushMessage notice) {
    long seq = backlog.add(notice);
    if (peer != null) {
      peer.push(notice, seq);
    }
  }

  @Override
  public synchronized boolean pushTransient(PushMessage notice, long only) {
    return peer != null && attachment == only && !peer.isCongested() && peer.push(notice, 0);
  }

  /**
   * Pushes a state or a patch for a room that can't see whether it arrives. After one is dropped,
   * so are the room's patches. Returns false if the room must be asked for its whole state.
   */
  synchronized boolean pushState(PushMessage notice, String room, long only) {
    boolean wasBehind = roomsBehind.contains(room);
    if (only != attachment || (wasBehind && notice.action() == Protocol.PATCH)) {
      return true;
    }
    boolean sent = pushTransient(notice, only);
    if (sent == wasBehind) {
      Set<String> rooms = new HashSet<>(roomsBehind);
      boolean unused = sent ? rooms.remove(room) : rooms.add(room);
      roomsBehind = rooms;
    }
    return sent;
  }

  @Override
  public long attachment() {
    return attachment;
  }

  @Override
  public int roundTripMillis() {
    return roundTripMillis;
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
