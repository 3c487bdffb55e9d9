package dev.tactus.bench.plugin;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.List;
import org.pf4j.Extension;

/** The game of the run of kills: rooms that cost a fee, and the players' {@link Wallets}. */
@Extension
public final class Economy implements ServiceProvider, RoomProvider {
  /** The last is in {@code bench/kills/rooms}. */
  public static final List<String> KINDS =
      List.of("careless", "careless-ticking", "careless-saved", "careless-lua");

  public static final int FEE = 10;

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        kind(KINDS.get(0), false),
        kind(KINDS.get(1), false).tickHertz(10),
        kind(KINDS.get(2), true).tickHertz(10));
  }

  private static RoomType kind(String name, boolean hasSnapshots) {
    return RoomType.of(name, room -> new CarelessRoom(room, hasSnapshots))
        .maxPlayers(2)
        .reportTo(Wallets.NAME)
        .admission(
            Void.class,
            (context, applicant) ->
                Wallets.of(context, applicant.player()).increment(Wallets.COINS, -FEE));
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot(Wallets.NAME, Wallets::new));
  }
}
