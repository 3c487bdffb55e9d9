package dev.tactus.example.arena;

import dev.tactus.example.arena.Arena.Point;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The ships with no player. They use a player's controls, but react more slowly. */
final class Bots {
  private static final List<String> NAMES =
      List.of("Bolt", "Cog", "Dynamo", "Flux", "Gizmo", "Ion", "Piston", "Rivet", "Servo");
  private static final int REACTION_TICKS = 4;
  private static final double THROTTLE = 0.7;
  private static final int RAMMING_RANGE = 170;
  private static final int AIMING_ERROR = 60;

  private Bots() {}

  /** Adds or removes bots until there are this many. */
  static void fill(World world, int count, Random random) {
    List<Ship> bots = world.ships.values().stream().filter(ship -> ship.player == null).toList();
    for (int i = count; i < bots.size(); i++) {
      world.ships.values().remove(bots.get(i));
    }
    NAMES.stream()
        .filter(name -> bots.stream().noneMatch(bot -> bot.name.equals(name)))
        .limit(Math.max(0, count - bots.size()))
        .forEachOrdered(name -> world.launch(null, name, random));
  }

  static void fly(World world, Random random) {
    world.ships.forEach(
        (slot, ship) -> {
          if (ship.player == null && (world.ticksLeft + slot) % REACTION_TICKS == 0) {
            decide(ship, world, random);
          }
        });
  }

  /**
   * Now and then shoots at or rams a richer ship nearby; otherwise goes for the most tempting gem.
   */
  private static void decide(Ship bot, World world, Random random) {
    for (Ship rival : world.ships.values()) {
      if (rival.score <= bot.score || rival.away) {
        continue;
      }
      double distance = bot.distanceTo(rival.x, rival.y);
      if (distance < Shot.RANGE && bot.canShoot() && random.nextInt(20) == 0) {
        world.shoot(
            bot, new Point(blur(rival.x, random), blur(rival.y, random)), View.of(world), random);
      }
      if (distance < RAMMING_RANGE && bot.rechargeTicks == 0 && random.nextInt(3) == 0) {
        head(bot, rival.x + 2 * rival.speedX, rival.y + 2 * rival.speedY);
        bot.dash();
        return;
      }
    }
    world.gems.values().stream()
        .min(Comparator.comparingDouble(gem -> effort(bot, gem, world)))
        .ifPresent(gem -> head(bot, gem.x(), gem.y()));
  }

  /**
   * A gem that is nearer to a rival counts as far away, or all the bots would chase the same one.
   */
  private static double effort(Ship bot, World.Gem gem, World world) {
    double distance = bot.distanceTo(gem.x(), gem.y());
    boolean isContested =
        world.ships.values().stream()
            .anyMatch(ship -> ship.distanceTo(gem.x(), gem.y()) < distance);
    return (isContested ? 3 : 1) * distance / (2 + gem.value());
  }

  private static double blur(double position, Random random) {
    return position + random.nextInt(-AIMING_ERROR, AIMING_ERROR);
  }

  private static void head(Ship bot, double x, double y) {
    double scale = THROTTLE / Math.max(1, bot.distanceTo(x, y));
    bot.steer((x - bot.x) * scale, (y - bot.y) * scale);
  }
}
