package dev.tactus.core.room;

import dev.tactus.api.Player;

/** A room or a playback, as its players' sessions see it. Safe on any thread. */
public interface Joinable {
  String id();

  /** Rises each time that the room gets a new owner. */
  long epoch();

  /** Whether it goes on at another node, or soon will. */
  boolean isLeaving();

  void onPresenceChanged(Player player);

  void onSessionEnded(Player player);

  /** Sends the player the whole state again, since some of it has not reached them. */
  void resendState(Player player);
}
