package com.example.__package__;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.util.List;
import org.pf4j.Extension;

/** Names this plugin's kinds of room. */
@Extension
public final class __Class__Plugin implements RoomProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("__name__", __Class__Room::new).maxPlayers(4));
  }
}
