package com.example.__package__;

import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One match: a dot jumps around, and the first player to click it scores. Tactus calls a room one
 * callback at a time, so it needs no locks. Take time and chance from {@code room}, never from the
 * system, and a match can be replayed and survives a crash.
 */
final class __Class__Room implements Room {
  private static final int CLICK = 1;
  private static final int POINTS_TO_WIN = 5;

  record Click(int dot) {}

  record Board(int dot, int x, int y, Map<Player, Integer> scores) {}

  record Outcome(Player winner) {}

  private final RoomContext room;
  private final Map<Player, Integer> scores = new LinkedHashMap<>();
  private int dot = 1;
  private int x;
  private int y;

  __Class__Room(RoomContext room) {
    this.room = room;
    room.on(CLICK, Click.class, this::click);
    room.state(() -> new Board(dot, x, y, scores));
    room.timers().every(Duration.ofSeconds(2), this::jump);
    jump();
  }

  @Override
  public void onJoin(Player player) {
    scores.put(player, 0);
  }

  @Override
  public void onLeave(Player player) {
    scores.remove(player);
  }

  private void click(Player player, Click click) {
    if (click.dot() != dot) {
      throw TactusException.refused("too_late", "That dot is gone.");
    }
    dot++;
    jump();
    if (scores.merge(player, 1, Integer::sum) == POINTS_TO_WIN) {
      room.finish(new Outcome(player));
    }
  }

  private void jump() {
    x = room.random().nextInt(90);
    y = room.random().nextInt(90);
  }
}
