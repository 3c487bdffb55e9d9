package com.example.saving;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;

/** A game whose saved state has lambdas, constants, its own room, and what the mender makes. */
@SuppressWarnings({"JdkObsolete", "IdentityHashMapUsage", "ReferenceEquality"})
public final class Saving implements RoomProvider {
  /** Changes the state, and answers with all that can be seen of it. */
  public static final int PLAY = 1;

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("siege", Siege::new).followsReloads());
  }

  record Weapon(String name) {}

  static final class Weapons {
    static final Weapon SWORD = new Weapon("sword");
    static final Map<String, Weapon> SHOP =
        Map.of("axe", new Weapon("axe"), "bow", new Weapon("bow"));
  }

  static final class Unit {
    int hp;
    Weapon weapon;

    int hp() {
      return hp;
    }
  }

  static final class World {
    final Queue<Unit> weakest = new PriorityQueue<>(Comparator.comparing(Unit::hp));
    final Set<Unit> strongest = new TreeSet<>((a, b) -> b.hp - a.hp);
    final Map<Unit, Integer> byIdentity = new IdentityHashMap<>();
    final Map<Unit, Integer> concurrent = new ConcurrentHashMap<>();
    final Map<Unit, Integer> weak = new WeakHashMap<>();
    final Map<Unit, Integer> table = new Hashtable<>();
    final Set<Unit> keys = ConcurrentHashMap.newKeySet();
    final Set<String> colours = Set.of("red", "green", "blue");
    final List<Random> dice;
    final Clock clock = Clock.systemUTC();
    final Supplier<Map<String, String>> maps = HashMap::new;
    final Function<Integer, Integer> same = Function.identity();
    final Supplier<Long> tick;
    final RoomContext room;
    final Siege siege;

    World(RoomContext room, Siege siege) {
      this.room = room;
      this.siege = siege;
      tick = room::tick;
      dice =
          List.of(
              new Random(5),
              new Random(),
              new SecureRandom(),
              ThreadLocalRandom.current(),
              room.random());
    }
  }

  static final class Siege implements Room {
    private final Random unsavedDie = new Random();
    private World world;

    Siege(RoomContext room) {
      world = new World(room, this);
      room.snapshots(Duration.ZERO, World.class, () -> world, saved -> world = saved);
      room.answer(PLAY, Void.class, (player, none) -> play(room));
    }

    private List<Object> play(RoomContext room) {
      Unit unit = new Unit();
      unit.hp = unsavedDie.nextInt(1_000_000);
      unit.weapon = world.keys.isEmpty() ? Weapons.SWORD : Weapons.SHOP.get("bow");
      List.of(world.weakest, world.strongest, world.keys).forEach(units -> units.add(unit));
      List<Map<Unit, Integer>> maps =
          List.of(world.byIdentity, world.concurrent, world.weak, world.table);
      maps.forEach(map -> map.put(unit, unit.hp));
      boolean isWhole =
          world.room == room
              && world.siege == this
              && world.tick.get() == room.tick()
              && world.keys.stream()
                  .allMatch(
                      one -> one.weapon == Weapons.SWORD || one.weapon == Weapons.SHOP.get("bow"));
      return List.of(
          isWhole,
          world.keys.size(),
          world.weakest.stream().map(Unit::hp).toList(),
          world.strongest.stream().map(Unit::hp).toList(),
          maps.stream().map(map -> map.values().toString()).toList(),
          world.dice.stream().map(Random::nextInt).map(world.same).toList(),
          world.colours + " " + world.clock.millis() + " " + world.maps.get());
    }
  }
}
