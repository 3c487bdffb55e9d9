package dev.tactus.bench.plugin;

import static java.util.Objects.requireNonNull;

import dev.tactus.api.Player;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Broadcasts 200 digits at each tick: the tick's number, and each seat's last move. {@code
 * bench/colyseus/server.js} has the same room.
 */
public final class Relay implements Room {
  public static final String KIND = "relay";
  public static final int PLAYERS = 10;
  public static final int HERTZ = 20;
  public static final int MOVE = 1;
  public static final int FRAME = 2;
  public static final int TICK_DIGITS = 10;
  public static final int MOVE_DIGITS = 19;

  public record Input(String move) {}

  private final RoomContext room;
  private final Map<Player, Integer> seats = new HashMap<>();
  private final String[] moves = new String[PLAYERS];
  private int tick = 1_000_000_000;

  Relay(RoomContext room) {
    this.room = room;
    Arrays.fill(moves, "0".repeat(MOVE_DIGITS));
    room.on(
        MOVE,
        Input.class,
        (player, input) -> moves[requireNonNull(seats.get(player))] = input.move());
  }

  @Override
  public void onJoin(Player player) {
    seats.put(player, seats.size());
  }

  @Override
  public void onTick() {
    tick++;
    room.broadcastTransient(FRAME, tick + String.join("", moves));
  }
}
