package dev.tactus.core.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.value.RawData;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What sessions need to know of rooms, and to tell them. Safe on any thread. */
public interface RoomRouter {
  List<String> roomsOf(Player player);

  /** The way into the named room, or into the player's only one. Throws if they have no seat. */
  Route<RawData> doorOf(Player player, @Nullable String room);

  /** The player's connection or round-trip time is not what it was. */
  void onPresenceChanged(Player player);

  void onSessionEnded(Player player);

  /**
   * Completes once {@link #roomsOf} knows the seats of a player who is about to come online here.
   */
  default CompletionStage<?> gather(Player player) {
    return completedFuture(player);
  }

  /** Whether this node may speak to the player for the room. One that has lost the room may not. */
  default boolean speaksFor(int node, Player player, String room) {
    return true;
  }

  /** Has a room send its whole state again, since the player's gate has dropped some of it. */
  void onStateMissed(Player player, String room);
}
