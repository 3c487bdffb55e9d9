package dev.tactus.example.cards;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** Tells Tactus what this jar brings. */
@Extension
public final class CardsPlugin implements RoomProvider, ServiceProvider {
  static final String KIND = "cards";

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    // Server-only, or two friends could make rooms of their own and farm the reward.
    return List.of(RoomType.of(KIND, Tricks::new).maxPlayers(2).maxSpectators(50).serverOnly());
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("lobby", Lobby::new));
  }
}
