package dev.tactus.bench.plugin;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Ten ships on a 16-bit grid, which each cross it in ten seconds. {@code bench/colyseus/ships.js}
 * has the same room, without the inputs, which only {@code lossy} sends.
 */
public final class Ships implements Room {
  public static final String KIND = "ships";
  public static final int PLAYERS = 10;
  public static final int HERTZ = 20;

  /** Stops the world, and answers with the view. */
  public static final int STOP = 1;

  private static final int SIZE = 65_536;

  record Ship(int x, int y) {}

  /** A player's input: -1 turns their ship left, and 1 right. */
  record Steer(int turn) {}

  record View(Map<String, Ship> ships) {}

  private final List<Body> ships = new ArrayList<>();
  private final Random random;
  private boolean stopped;

  Ships(RoomContext room) {
    random = room.random();
    for (int id = 0; id < PLAYERS; id++) {
      ships.add(Body.spawn(random, id, 0, SIZE));
    }
    room.state(this::view);
    room.onInput(
        Steer.class,
        (player, steer) -> ships.get(room.players().indexOf(player)).angle += steer.turn() * 0.1);
    room.answer(
        STOP,
        Void.class,
        (player, none) -> {
          stopped = true;
          return view();
        });
  }

  @Override
  public void onTick() {
    if (stopped) {
      return;
    }
    for (Body ship : ships) {
      ship.angle += (random.nextDouble() - 0.5) * 0.3;
      ship.move(328);
      if (ship.isOutside(SIZE)) {
        ship.angle += Math.PI;
        ship.move(328);
      }
    }
  }

  private View view() {
    Map<String, Ship> shown = new LinkedHashMap<>();
    ships.forEach(ship -> shown.put("p" + ship.id, new Ship((int) ship.x, (int) ship.y)));
    return new View(shown);
  }
}
