package dev.tactus.example.arena;

import dev.tactus.api.Player;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What clients see. It has whole numbers and no counters, so that little changes in a tick. */
record View(int secondsLeft, Map<Integer, Sprite> ships, Map<Integer, World.Gem> gems) {
  enum Mode {
    READY,
    DASHING,
    CHARGING,
    STUNNED,
    AWAY
  }

  record Sprite(@Nullable Player player, String name, int score, int x, int y, Mode mode) {}

  static View of(World world) {
    Map<Integer, Sprite> ships = new TreeMap<>();
    world.ships.forEach((slot, ship) -> ships.put(slot, spriteOf(ship)));
    return new View((world.ticksLeft + World.HERTZ - 1) / World.HERTZ, ships, world.gems);
  }

  private static Sprite spriteOf(Ship ship) {
    int x = (int) Math.round(ship.x);
    int y = (int) Math.round(ship.y);
    return new Sprite(ship.player, ship.name, ship.score, x, y, modeOf(ship));
  }

  private static Mode modeOf(Ship ship) {
    if (ship.away) {
      return Mode.AWAY;
    }
    if (ship.stunTicks > 0) {
      return Mode.STUNNED;
    }
    if (ship.dashTicks > 0) {
      return Mode.DASHING;
    }
    return ship.rechargeTicks > 0 ? Mode.CHARGING : Mode.READY;
  }
}
