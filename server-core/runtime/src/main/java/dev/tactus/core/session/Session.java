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

  /**
   * Smaller changes of the round trip aren't reported, since each costs an input in the player's
   * rooms.
   */
  private static final int NOTABLE_MILLIS = 5;

  final Player player;

  /** What a resume's token must match. Null before the first connection is attached. */
  @Nullable Numbering numbering;

  long expiryTimer;

  private final Conf.Sessions limits;

  private final SentCloses closes = new SentCloses();
  private ResumeBuffer backlog;
  private volatile @Nullable ClientConnection client;
  private volatile long attachment = AWAY;
  private volatile int roundTripMillis;

  /**
   * Identifies one series of {@code seq} numbers. A client that missed the start of a new series
   * presents the old tag.
   */
  record Numbering(String secretHash, String tag) {}

  Session(Player player, Conf.Sessions limits) {
    this.player = player;
    this.limits = limits;
    this.backlog = new ResumeBuffer(limits);
  }

  /** Sends a push once and in order, now or at the resume. */
  public synchronized void push(PushMessage push) {
    long seq = backlog.add(push);
    if (push.isClosed()) {
      closes.add(push, seq);
    }
    if (client != null) {
      client.output.push(push, seq);
    }
  }

  /** Sends a room's end unless the client has had it. Returns false if no client is attached. */
  synchronized boolean pushClosed(PushMessage push) {
    if (client != null && !closes.wasSent(push)) {
      push(push);
    }
    return client != null;
  }

  synchronized boolean hasReceived(PushMessage close) {
    return closes.wasReceived(close);
  }

  synchronized long lastSeq() {
    return backlog.last();
  }

  /**
   * Takes a sign that the pushes up to {@code seen} have come. Returns whether a close is among the
   * new ones.
   */
  synchronized boolean confirm(ClientConnection from, long seen) {
    return from.equals(client) && closes.confirm(seen);
  }

  /** Sends a push if {@code only} is the current attachment and the client is keeping up. */
  public synchronized boolean pushTransient(PushMessage push, long only) {
    return client != null
        && attachment == only
        && !client.isCongested()
        && client.output.push(push, 0);
  }

  /** As {@link #pushTransient}, for a room's state. */
  public synchronized boolean pushState(PushMessage push, StateHead head, long only) {
    return client != null
        && attachment == only
        && !client.isCongested()
        && client.output.pushState(push, head);
  }

  /** The room that an acknowledgement is for, if it is news. */
  synchronized @Nullable String acknowledgeState(ClientConnection from, long anchor, long version) {
    return from.equals(client) ? from.output.channels.acknowledge(anchor, version) : null;
  }

  /** Whether a client is attached, and reads as fast as it is sent to. */
  public boolean isKeepingUp() {
    ClientConnection now = client;
    return now != null && !now.isCongested();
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
  public boolean takesDeltas() {
    ClientConnection now = client;
    return now != null && now.takesDeltas;
  }

  @Override
  public boolean takesDatagrams() {
    ClientConnection now = client;
    return now != null && now.output.flowingDatagrams() != null;
  }

  @Override
  public Player player() {
    return player;
  }

  @Override
  public @Nullable Connection connection() {
    ClientConnection now = client;
    return now == null ? null : now.connection;
  }

  /** Returns whether the rooms must be told. */
  boolean noteRoundTrip(int millis) {
    boolean isNotable =
        roundTripMillis == 0 || Math.abs(millis - roundTripMillis) >= NOTABLE_MILLIS;
    if (isNotable) {
      roundTripMillis = Math.max(1, millis);
    }
    return isNotable;
  }

  synchronized void acknowledge(ClientConnection from, long seen) {
    if (from.equals(client)) {
      backlog.acknowledge(seen);
    }
  }

  synchronized @Nullable ClientConnection client() {
    return client;
  }

  /**
   * Attaches a connection and restarts {@code seq}. The lock keeps any push from coming between the
   * login reply and the new series.
   */
  synchronized void attachAfresh(ClientConnection next, long number, Runnable sendReply) {
    backlog = new ResumeBuffer(limits);
    closes.forgetUnconfirmed();
    attach(next, number, 0, sendReply);
  }

  /**
   * Runs {@code sendReply}, then resends the pushes after {@code seen}. Does nothing and returns
   * false if any of them are gone.
   */
  synchronized boolean attach(ClientConnection next, long number, long seen, Runnable sendReply) {
    if (!backlog.reaches(seen)) {
      return false;
    }
    detach();
    client = next;
    attachment = number;
    next.session = this;
    closes.confirm(seen);
    sendReply.run();
    backlog.acknowledge(seen);
    backlog.replay(next.output::push);
    return true;
  }

  /** Sends a last push, and closes the connection. */
  synchronized void dismiss(PushMessage why) {
    ClientConnection old = client;
    if (old != null) {
      push(why);
      detach();
      old.close();
    }
  }

  synchronized void detach() {
    if (client != null) {
      client.session = null;
      client.output.useDatagrams(null);
    }
    client = null;
    attachment = AWAY;
  }
}
