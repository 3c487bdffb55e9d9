package dev.tactus.spi;

import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.util.Map;

/**
 * Brings kinds whose code is in their {@linkplain RoomType#asset assets}. Those alone are then a
 * match's build: a replay uses the running plugin, whichever version of it made the record.
 */
public interface ScriptedRoomProvider extends RoomProvider {
  /** The kind as it was with these assets. Called on threads that may block. */
  RoomType restore(String kind, Map<String, byte[]> assets);
}
