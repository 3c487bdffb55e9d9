package com.example.herds;

import dev.tactus.api.PluginContext;
import dev.tactus.api.SpatialGrid;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A game with a grid in each place where one may be kept. */
public final class Herds implements RoomProvider {
  public static final int MOVE = 1;
  public static final int SHARE = 2;

  private static final SpatialGrid<String> WELLS = new SpatialGrid<>(10);
  private static final SpatialGrid<String> TRACKS = new SpatialGrid<>(10);

  static {
    WELLS.put("well", 0, 0);
  }

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(RoomType.of("herd", Pasture::new).followsReloads());
  }

  static final class Cow {
    int id;
    double x;
  }

  static final class World {
    final List<Cow> cows = new ArrayList<>();
    final SpatialGrid<Cow> saved = new SpatialGrid<>(10);
  }

  static final class Pasture implements Room {
    private World world = new World();

    /** Its history differs from that of the grid which a restore builds. */
    private final SpatialGrid<Cow> rebuilt = new SpatialGrid<>(10);

    Pasture(RoomContext room) {
      room.snapshots(Duration.ZERO, World.class, () -> world, this::restore);
      room.answer(MOVE, Void.class, (player, none) -> move());
      room.answer(
          SHARE,
          Void.class,
          (player, none) -> {
            TRACKS.put(player.id(), 0, 0);
            return TRACKS.near(0, 0, 1);
          });
    }

    private void restore(World saved) {
      world = saved;
      world.cows.forEach(cow -> rebuilt.put(cow, cow.x, 0));
    }

    private String move() {
      Cow calf = new Cow();
      calf.id = world.cows.size();
      world.cows.add(calf);
      for (Cow cow : world.cows) {
        cow.x += cow.id % 2 == 0 ? 6 : -3;
        world.saved.put(cow, cow.x, 0);
        rebuilt.put(cow, cow.x, 0);
      }
      return "" + idsIn(world.saved) + idsIn(rebuilt) + WELLS.near(0, 0, 1);
    }

    private static List<Integer> idsIn(SpatialGrid<Cow> grid) {
      return grid.within(-10, 0, 19, 0).stream().map(cow -> cow.id).toList();
    }
  }
}
