package dev.tactus.core.presence;

import dev.tactus.api.Player;
import dev.tactus.core.session.PushMessage;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.session.Session;
import dev.tactus.core.session.StateHead;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One player's place in one room, as their gate knows it. */
final class GateMember {
  final Player player;
  final String room;
  final RoomInfo info;
  volatile boolean isSeat;

  /** False while the room denies a place that the table has, which a join may be about to fill. */
  volatile boolean isListed = true;

  /** A login has listed it, so its player must hear if it turns out to be gone. */
  volatile boolean wasListed;

  /** The epoch at which the room has last confirmed the place. */
  volatile long epoch = 1;

  /** How often the room has confirmed it. */
  volatile long changes;

  private boolean isJustConfirmed;

  /** The attachment on which the player has been told that the match is paused, if they have. */
  private @Nullable Long pausedOn;

  // The state that the client has from its connection. Version 0 is none.
  private long stateEpoch;
  private long stateVersion;
  private long stateAttachment;

  GateMember(Player player, RoomInfo info) {
    this.player = player;
    this.room = info.room();
    this.info = info;
  }

  synchronized void onConfirmed(long at) {
    epoch = at;
    changes++;
    isListed = true;
    isJustConfirmed = true;
  }

  /** Whether the room has confirmed the place at this epoch since its route was last found. */
  synchronized boolean takeConfirmation(long at) {
    boolean was = isJustConfirmed && epoch == at;
    isJustConfirmed = false;
    return was;
  }

  /**
   * Sends a whole state, or changes to one that the client has. Returns whether the room must now
   * be asked for its whole state.
   */
  synchronized boolean showState(
      Session session, PushMessage message, StateHead head, long from, long attachment) {
    if (from < stateEpoch && stateVersion != 0) {
      return false;
    }
    long needed = head.isOnDatagrams() ? head.anchor() : head.baseline();
    boolean isPatch = needed != 0;
    boolean wasBehind = stateVersion == 0 && from == stateEpoch;
    boolean fits =
        !isPatch || (needed == stateVersion && from == stateEpoch && attachment == stateAttachment);
    boolean isSent = fits && session.pushState(message, head, attachment);
    long sentVersion = head.isOnDatagrams() ? head.anchor() : head.version();
    stateEpoch = from;
    stateVersion = isSent ? sentVersion : 0;
    stateAttachment = attachment;
    return !isSent && !(isPatch && wasBehind) && attachment == session.attachment();
  }

  /** The epoch of the room that has sent the last state. */
  synchronized long stateEpoch() {
    return stateEpoch;
  }

  /** Notes what the player is told of a pause, and returns whether that is news to them. */
  synchronized boolean notePause(boolean isPaused, Session session) {
    Long before = pausedOn;
    pausedOn = isPaused ? session.attachment() : null;
    return !Objects.equals(before, pausedOn);
  }
}
