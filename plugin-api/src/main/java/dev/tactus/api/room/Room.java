package dev.tactus.api.room;

import dev.tactus.api.Player;

/**
 * A game. Its constructor takes a {@link RoomContext} and registers its handlers there. One that is
 * {@link AutoCloseable} is closed when Tactus has no more use for it, in a replay too.
 */
public interface Room {
  /** A player has taken a seat. If this throws, the join is refused. */
  default void onJoin(Player player) {}

  /** A player's connection is lost. Their seat is kept for a while. */
  default void onDrop(Player player) {}

  /** A player is back, perhaps in a new client that knows only the room's state. */
  default void onReconnect(Player player) {}

  /** A player has lost their seat: they left, were kicked, or stayed away too long. */
  default void onLeave(Player player) {}

  /** Runs at the end of each tick. If it throws ten times running, the room is closed. */
  default void onTick() {}

  /**
   * The last hook. It may still send, call and write; the room is gone once all is answered.
   *
   * @param reason {@code finished}, {@code empty}, {@code tick_failed}, {@code stopping}, {@code
   *     record_full}, {@code operator}, or the game's own word. A later release may add some.
   */
  default void onClose(String reason) {}
}
