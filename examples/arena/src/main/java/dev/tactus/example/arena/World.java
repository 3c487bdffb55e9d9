package dev.tactus.example.arena;

import dev.tactus.api.Player;
import dev.tactus.example.arena.Arena.Point;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A match's whole state, as plain data, and the rules that move it on by a tick. */
final class World {
  static final int HERTZ = 20;
  static final int SLOTS = 10;
  static final int WIDTH = 1200;
  static final int HEIGHT = 800;
  static final int MAX_GEMS = 60;

  private static final int USUAL_GEMS = 14;
  private static final int BIG_GEM = 5;
  private static final int SHOT_COST = 2;
  private static final int REACH = Ship.RADIUS + 14;
  private static final int MARGIN = 40;

  record Gem(int x, int y, int value) {}

  public int ticksLeft;
  public int lastGem;

  /** By slot, which keeps a patch's paths short and gives each ship its colour. */
  public final SortedMap<Integer, Ship> ships = new TreeMap<>();

  public final SortedMap<Integer, Gem> gems = new TreeMap<>();

  Ship launch(@Nullable Player player, String name, Random random) {
    Ship ship = new Ship();
    ship.player = player;
    ship.name = name;
    ship.x = random.nextInt(MARGIN, WIDTH - MARGIN);
    ship.y = random.nextInt(MARGIN, HEIGHT - MARGIN);
    int slot = 0;
    while (ships.containsKey(slot)) {
      slot++;
    }
    ships.put(slot, ship);
    return ship;
  }

  Ship shipOf(Player player) {
    return ships.values().stream()
        .filter(ship -> player.equals(ship.player))
        .findFirst()
        .orElseThrow();
  }

  void step(Random random) {
    ticksLeft--;
    List<Ship> present = ships.values().stream().filter(ship -> !ship.away).toList();
    present.forEach(Ship::tick);
    for (int i = 0; i < present.size(); i++) {
      for (int j = 0; j < i; j++) {
        collide(present.get(i), present.get(j), random);
      }
    }
    present.forEach(this::collect);
    ships.values().forEach(ship -> ship.moved = false);
    if (gems.size() < USUAL_GEMS && ticksLeft % 4 == 0) {
      drop(
          random.nextInt(MARGIN, WIDTH - MARGIN),
          random.nextInt(MARGIN, HEIGHT - MARGIN),
          random.nextInt(10) == 0 ? BIG_GEM : 1);
    }
  }

  /** Knocks a few points off each rival that is in the line of fire in {@code seen}. */
  void shoot(Ship shooter, Point target, View seen, Random random) {
    double angle = StrictMath.atan2(target.y() - shooter.y, target.x() - shooter.x);
    List<Integer> hits = new ArrayList<>();
    ships.forEach(
        (slot, rival) -> {
          View.Sprite sprite = seen.ships().get(slot);
          if (rival == shooter || rival.away || sprite == null || !sprite.shows(rival)) {
            return;
          }
          if (Shot.reaches(angle, sprite.x() - shooter.x, sprite.y() - shooter.y)) {
            hits.add(slot);
            scatter(rival, Math.max(0, rival.score - SHOT_COST), random);
          }
        });
    int number = shooter.shot == null ? 1 : shooter.shot.number() + 1;
    shooter.shot = new Shot(number, angle, List.copyOf(hits));
    shooter.reloadTicks = Ship.RELOAD_TICKS;
  }

  private void collide(Ship one, Ship other, Random random) {
    if (one.distanceTo(other.x, other.y) >= 2 * Ship.RADIUS) {
      return;
    }
    boolean oneIsHit = other.isRamming();
    boolean otherIsHit = one.isRamming();
    one.bounceOff(other);
    if (oneIsHit) {
      hit(one, random);
    }
    if (otherIsHit) {
      hit(other, random);
    }
  }

  /** Stuns a ship, and scatters a quarter of its score. */
  private void hit(Ship victim, Random random) {
    if (victim.stunTicks == 0) {
      victim.stun();
      scatter(victim, victim.score * 3 / 4, random);
    }
  }

  private void scatter(Ship victim, int kept, Random random) {
    while (victim.score > kept && gems.size() < MAX_GEMS) {
      int value = victim.score - kept > BIG_GEM ? BIG_GEM : 1;
      double angle = random.nextDouble(2 * Math.PI);
      double distance = random.nextDouble(60, 160);
      drop(
          victim.x + distance * StrictMath.cos(angle),
          victim.y + distance * StrictMath.sin(angle),
          value);
      victim.score -= value;
    }
  }

  private void collect(Ship ship) {
    for (Iterator<Gem> all = gems.values().iterator(); ship.stunTicks == 0 && all.hasNext(); ) {
      Gem gem = all.next();
      if (ship.distanceTo(gem.x(), gem.y()) < REACH) {
        ship.score += gem.value();
        all.remove();
      }
    }
  }

  private void drop(double x, double y, int value) {
    gems.put(++lastGem, new Gem(inside(x, WIDTH), inside(y, HEIGHT), value));
  }

  private static int inside(double position, int size) {
    return (int) Math.max(MARGIN, Math.min(size - MARGIN, position));
  }
}
