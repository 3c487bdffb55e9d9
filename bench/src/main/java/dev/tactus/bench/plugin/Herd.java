package dev.tactus.bench.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A small real-time room: players steer, each tick moves them, and all see the positions. */
public final class Herd implements Room {
  public static final String KIND = "herd";
  public static final int STEER = 1;
  public static final int PLAYERS = 10;
  public static final int HERTZ = 20;

  public record Heading(int dx, int dy) {}

  private static final class Walker {
    int x;
    int y;
    transient Heading heading = new Heading(0, 0);
  }

  private final Map<Player, Walker> walkers = new LinkedHashMap<>();

  Herd(RoomContext room) {
    room.on(
        STEER,
        Heading.class,
        (player, heading) -> requireNonNull(walkers.get(player)).heading = heading);
    room.state(() -> List.copyOf(walkers.values()));
  }

  @Override
  public void onJoin(Player player) {
    walkers.put(player, new Walker());
  }

  @Override
  public void onLeave(Player player) {
    walkers.remove(player);
  }

  @Override
  public void onTick() {
    for (Walker walker : walkers.values()) {
      walker.x = Math.floorMod(walker.x + walker.heading.dx(), 1000);
      walker.y = Math.floorMod(walker.y + walker.heading.dy(), 1000);
    }
  }
}
