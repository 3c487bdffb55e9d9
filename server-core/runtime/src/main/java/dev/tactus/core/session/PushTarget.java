package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import org.jspecify.annotations.Nullable;

/** A player who is online, at this gate or another. Safe on any thread. */
public interface PushTarget {
  /** The attachment of a player who has no connection. */
  long AWAY = 0;

  Player player();

  /**
   * Identifies the player's current connection. It changes at each login and resume, and is {@link
   * #AWAY} without one.
   */
  long attachment();

  int roundTripMillis();

  /** Whether the current connection has asked for binary state. */
  boolean takesDeltas();

  /** Whether datagrams flow between the player and their gate. */
  boolean takesDatagrams();

  /** Null while the player is away. */
  @Nullable Connection connection();
}
