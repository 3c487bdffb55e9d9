package dev.tactus.example.arena;

import dev.tactus.api.Player;
import dev.tactus.api.Precision;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What clients see. Its numbers are rounded, so that a tick's changes take few bytes. */
record View(int secondsLeft, Map<Integer, Sprite> ships, Map<Integer, World.Gem> gems) {
  enum Mode {
    READY,
    DASHING,
    CHARGING,
    STUNNED,
    AWAY
  }

  record Sprite(
      @Nullable Player player,
      String name,
      int score,
      int x,
      int y,
      Mode mode,
      @Nullable Shot shot,
      @Nullable Flight flight) {
    /** False if the slot has gone to another since. */
    boolean shows(Ship ship) {
      return Objects.equals(player, ship.player);
    }
  }

  /** All that a ship's next move depends on. Only a ship whose player predicts it has one. */
  @Precision(0.01)
  record Flight(
      double x,
      double y,
      double speedX,
      double speedY,
      int dashTicks,
      int rechargeTicks,
      int stunTicks,
      int reloadTicks) {
    static Flight of(Ship ship) {
      return new Flight(
          ship.x,
          ship.y,
          ship.speedX,
          ship.speedY,
          ship.dashTicks,
          ship.rechargeTicks,
          ship.stunTicks,
          ship.reloadTicks);
    }
  }

  static View of(World world) {
    Map<Integer, Sprite> ships = new TreeMap<>();
    world.ships.forEach((slot, ship) -> ships.put(slot, spriteOf(ship)));
    return new View((world.ticksLeft + World.HERTZ - 1) / World.HERTZ, ships, world.gems);
  }

  private static Sprite spriteOf(Ship ship) {
    int x = (int) Math.round(ship.x);
    int y = (int) Math.round(ship.y);
    Flight flight = ship.predicted ? Flight.of(ship) : null;
    return new Sprite(ship.player, ship.name, ship.score, x, y, modeOf(ship), ship.shot, flight);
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
