package dev.tactus.core.room;

/** Where a running room is, between its start and its end on this node. */
enum RoomPhase {
  PLAYING(true, false),
  /** It plays on and takes nobody new, while the gates are told to hold their inputs. */
  LEAVING(true, true),
  /** It suspends once its inbox is empty. */
  DRAINING(true, true),
  LEFT(false, true),
  /** It has been given up in the middle of its work, and the match goes on from its record. */
  DROPPED(false, true),
  /** It has closed, or is suspended for the node's next start. */
  HALTED(false, false);

  final boolean steps;
  final boolean isLeaving;

  RoomPhase(boolean steps, boolean isLeaving) {
    this.steps = steps;
    this.isLeaving = isLeaving;
  }
}
