package dev.tactus.core.session;

/** The way to a player who is online, at this gate or another. Safe on any thread. */
public interface PushTarget {
  /** Sends a push once and in order, now or at the resume. */
  void push(PushMessage notice);

  /** Sends a push unless the client is away or behind, and returns whether it did. */
  default boolean pushTransient(PushMessage notice) {
    return pushTransient(notice, attachment());
  }

  /** As {@link #pushTransient(Notice)}, but only on this attachment's connection. */
  boolean pushTransient(PushMessage notice, long only);

  /** A number that is new at each login and resume, or {@link Session#AWAY}. */
  long attachment();

  int roundTripMillis();
}
