package dev.tactus.core.room;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.state.PushSender;
import java.util.concurrent.CompletionStage;

/**
 * Lets players' gates know which rooms they are in. The defaults are for a node that is its own
 * only gate. Safe on any thread.
 */
public interface SeatDirectory {
  SeatDirectory LOCAL = new SeatDirectory() {};

  /**
   * Comes before a player may get a place, so that no login can miss it. Once the stage has
   * completed, the node knows the player's presence. Each call needs a {@link #release}.
   */
  default CompletionStage<?> expect(Player player, RoomInfo room, boolean isSeat) {
    return completedFuture(null);
  }

  /** {@code goesOn}: the room may have the player at its next owner. */
  default void release(Player player, RoomInfo room, boolean isSeat, boolean goesOn) {}

  default void onEntered(Player player, Joinable room, boolean isSeat) {}

  default void onLeft(Player player, Joinable room) {}

  default PushSender senderOf(Joinable room) {
    return PushSender.DIRECT;
  }
}
