package dev.tactus.simulation.game;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.List;

/** The plugin that a simulated cluster runs. Its builds differ in one setting. */
public final class TestGame implements RoomProvider, ServiceProvider {
  public static final String ID = "game";

  /** A kind that ticks. */
  public static final String RACE = "race";

  /** A kind that steps at each input and timer. */
  public static final String DUEL = "duel";

  /** A kind whose rooms services find by key, and which follows reloads. */
  public static final String WORLD = "world";

  /** The type of the {@link Hall}'s routes. */
  public static final int HALL = 7;

  public static final int VISIT = 1;
  public static final int DONATE = 2;
  public static final int DEPOSIT = 3;

  /** An HTTP route that tells the halls apart. */
  public static final String WHO = "/who";

  /** An HTTP route that has a hall watch the bank, and gives how many exits it has heard of. */
  public static final String WATCH_BANK = "/watch-bank";

  /** An HTTP route that has a hall send a stream of letters to the room that it has last found. */
  public static final String WRITE = "/write";

  /** A room's actions. */
  public static final int MOVE = 1;

  public static final int ENTRY = 2;

  /** {@code name} is the key that the room was asked for under, or empty. */
  public record Options(String name, int moves) {}

  /** A payment into the store, of which there is only one with this name. */
  public record Payment(String name, String guild) {}

  record Settings(int build) {}

  private final Checks checks;

  public TestGame(Checks checks) {
    this.checks = checks;
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    checks.generations.add(plugin);
    int build = plugin.config(Settings.class).build();
    return List.of(
        kind(RACE, build).tickHertz(4).maxPlayers(2),
        kind(DUEL, build).maxPlayers(2),
        kind(WORLD, build).maxPlayers(8).followsReloads().keepReservation(Duration.ofSeconds(3)));
  }

  private RoomType kind(String name, int build) {
    return RoomType.of(
            name,
            Options.class,
            (room, options) -> {
              TestRoom game = new TestRoom(room, options, build, checks.matches);
              return name.equals(RACE) ? game.withInputs() : game;
            })
        .reportTo(Bank.NAME);
  }

  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(
        ServiceType.atBoot("bank", context -> new Bank(context, checks)),
        ServiceType.keyed("guild", (context, key) -> new Guild(context, key, checks.owners)),
        ServiceType.onEachGameNode("hall", context -> new Hall(context, checks.owners)));
  }
}
