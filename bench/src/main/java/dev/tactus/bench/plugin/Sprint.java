package dev.tactus.bench.plugin;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;

/** A random walk that ticks as fast as a room may, so that a long record takes seconds to make. */
public final class Sprint implements Room {
  public static final String KIND = "sprint";
  public static final int HERTZ = 1000;

  public record Options(int ticks) {}

  private record Position(int tick, int x) {}

  private final RoomContext room;
  private final Options options;
  private Position position = new Position(0, 0);

  Sprint(RoomContext room, Options options) {
    this.room = room;
    this.options = options;
    room.state(() -> position);
  }

  @Override
  public void onTick() {
    position = new Position(position.tick() + 1, position.x() + room.random().nextInt(3) - 1);
    if (position.tick() == options.ticks()) {
      room.finish(position);
    }
  }
}
