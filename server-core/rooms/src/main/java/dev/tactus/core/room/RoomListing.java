package dev.tactus.core.room;

import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Output;

/** The lobby that lists a room. Called on the room's turn. */
public interface RoomListing {
  Kind kind();

  /** The room has come from a lobby of an older build. */
  void onAdopted(LiveRoom room);

  void onOccupancy(LiveRoom room, Output.Occupancy occupancy);

  void onGone(LiveRoom room);
}
