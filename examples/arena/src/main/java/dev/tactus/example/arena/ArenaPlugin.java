package dev.tactus.example.arena;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** Tells Tactus what this jar brings. */
@Extension
public final class ArenaPlugin implements RoomProvider, ServiceProvider {
  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("arena", Arena.Options.class, Arena::new)
            .joinData(Arena.Pilot.class)
            .maxPlayers(World.SLOTS)
            .maxSpectators(100)
            .tickHertz(World.HERTZ)
            .followsReloads()
            .reportTo(plugin.id() + "/high-scores"));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("high-scores", HighScores::new),
        ServiceType.atBoot("playbacks", Playbacks::new));
  }
}
