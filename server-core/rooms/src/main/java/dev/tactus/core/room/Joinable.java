package dev.tactus.core.room;

import dev.tactus.api.Player;
import dev.tactus.core.journal.Opening;
import dev.tactus.core.session.RoomInfo;

/** A room or a playback, as its players' sessions see it. Safe on any thread. */
public interface Joinable {
  /** Describes the match that has this opening. */
  static RoomInfo infoOf(Opening match) {
    return new RoomInfo(
        Long.toUnsignedString(match.getGameId()),
        match.getKind(),
        match.getTickHertz(),
        Math.max(1, match.getSyncEvery()),
        false);
  }

  RoomInfo info();

  default String id() {
    return info().room();
  }

  /** Rises each time that the room gets a new owner. */
  long epoch();

  /** Whether it goes on at another node, or soon will. */
  boolean isLeaving();

  void onPresenceChanged(Player player);

  void onSessionEnded(Player player);

  /** Sends the player the whole state again, since some of it has not reached them. */
  void resendState(Player player);
}
