package dev.tactus.core.session;

import dev.tactus.api.Connection;
import dev.tactus.api.Player;
import org.jspecify.annotations.Nullable;

/** A player who is online, at this gate or another. Safe on any thread. */
public interface PushTarget {
  /** The attachment of a player who has no connection. */
  long AWAY = 0;

  Player player();

  /** A number that is new at each login and resume, or {@link #AWAY}. */
  long attachment();

  int roundTripMillis();

  /** Null while the player is away. */
  @Nullable Connection connection();
}
