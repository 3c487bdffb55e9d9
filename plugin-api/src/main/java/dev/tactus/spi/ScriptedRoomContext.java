package dev.tactus.spi;

import dev.tactus.api.Provided;
import dev.tactus.api.room.RoomContext;

/** The context that each room of a {@link ScriptedRoomProvider} is given. */
@Provided
public interface ScriptedRoomContext extends RoomContext {
  /**
   * The version of the match's record, from 1. A match is replayed by the running plugin, so a
   * change to what scripts do must apply only from a new version on.
   */
  int recordFormat();
}
