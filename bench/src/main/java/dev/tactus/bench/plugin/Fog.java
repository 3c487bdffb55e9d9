package dev.tactus.bench.plugin;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sixty fighters who fire five times a second among 660 items. That makes about 1,000 things, of
 * which each player sees about 80. {@code bench/colyseus/fog.js} has the same room.
 */
public final class Fog implements Room {
  public static final String KIND = "fog";
  public static final int FIGHTERS = 60;
  public static final int HERTZ = 30;

  /** Stops the world, and answers with the sender's view. */
  private static final int STOP = 1;

  private static final int ITEMS = 660;
  private static final int SIZE = 3000;
  private static final int SIGHT = 500;
  private static final int FIGHTER = 0;
  private static final int BULLET = 1;
  private static final int ITEM = 2;

  record Thing(int id, int kind, int x, int y, int angle, int health) {}

  record View(Map<Integer, Thing> things) {}

  private final RoomContext room;
  private final List<Body> bodies = new ArrayList<>();
  private List<Thing> things = List.of();
  private int nextId;
  private boolean stopped;

  Fog(RoomContext room) {
    this.room = room;
    for (; nextId < FIGHTERS + ITEMS; nextId++) {
      bodies.add(Body.spawn(room.random(), nextId, nextId < FIGHTERS ? FIGHTER : ITEM, SIZE));
    }
    room.stateFor(this::view);
    room.answer(
        STOP,
        Void.class,
        (player, none) -> {
          stopped = true;
          return view(player);
        });
  }

  @Override
  public void onTick() {
    if (stopped) {
      return;
    }
    List.copyOf(bodies.subList(0, FIGHTERS)).forEach(this::fight);
    bodies.stream().filter(body -> body.kind == BULLET).forEach(bullet -> bullet.move(15));
    bodies.removeIf(body -> body.kind == BULLET && (--body.life <= 0 || body.isOutside(SIZE)));
    things =
        bodies.stream()
            .map(b -> new Thing(b.id, b.kind, (int) b.x, (int) b.y, (int) (b.angle * 40) & 255, 0))
            .toList();
  }

  private void fight(Body fighter) {
    fighter.angle += (room.random().nextDouble() - 0.5) * 0.4;
    fighter.move(6);
    fighter.x = (fighter.x + SIZE) % SIZE;
    fighter.y = (fighter.y + SIZE) % SIZE;
    if ((room.tick() + fighter.id) % 6 == 0) {
      Body bullet = new Body();
      bullet.id = nextId++;
      bullet.kind = BULLET;
      bullet.life = 33;
      bullet.x = fighter.x;
      bullet.y = fighter.y;
      bullet.angle = fighter.angle;
      bodies.add(bullet);
    }
  }

  private View view(Player player) {
    Body own = bodies.get(room.players().indexOf(player));
    Map<Integer, Thing> seen = new LinkedHashMap<>();
    for (Thing thing : things) {
      double dx = thing.x() - own.x;
      double dy = thing.y() - own.y;
      if (dx * dx + dy * dy < SIGHT * SIGHT) {
        seen.put(thing.id(), thing);
      }
    }
    return new View(seen);
  }
}
