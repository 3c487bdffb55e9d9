package com.example.herds;

import dev.tactus.api.Player;
import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Worlds that are larger than their budget. The first player cares for the last bees. */
public final class Swarms implements RoomProvider {
  public static final int BEES = 200;
  public static final int BUDGET = 400;

  public static final int FLY = 1;
  public static final int FINISH = 2;
  public static final int SPOIL_WEIGHTS = 3;
  public static final int SET_BUDGET = 4;

  public record Bee(int id, int at) {}

  public record View(int at, List<Bee> bees) {}

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("shared", room -> new Hive(room, false)).tickHertz(20).maxSpectators(1),
        RoomType.of("own", room -> new Hive(room, true)).tickHertz(20).maxSpectators(1),
        RoomType.of("slow", room -> new Hive(room, false))
            .tickHertz(20)
            .syncEvery(4)
            .maxSpectators(1),
        RoomType.of(
            "tiny",
            room -> {
              room.budget(31);
              return new Room() {};
            }),
        RoomType.of(
                "trails",
                room -> {
                  room.budget(BUDGET);
                  room.state(() -> Map.of("trail", Collections.nCopies(100, room.tick())));
                  return new Room() {};
                })
            .tickHertz(20),
        RoomType.of("turns", room -> new Hive(room, false)).maxSpectators(1));
  }

  static final class Hive implements Room {
    private final RoomContext room;
    private int[] state = new int[3];

    Hive(RoomContext room, boolean hasOwnViews) {
      this.room = room;
      room.state(this::view);
      if (hasOwnViews) {
        room.stateFor(player -> view());
      }
      room.budget(BUDGET, Bee.class, this::weigh);
      room.snapshots(Duration.ofSeconds(1), int[].class, () -> state, saved -> state = saved);
      room.on(FLY, Integer.class, (player, ticks) -> state[1] = state[0]++ + ticks);
      room.on(FINISH, Void.class, (player, none) -> room.finish());
      room.on(SPOIL_WEIGHTS, Void.class, (player, none) -> state[2] = 1);
      room.on(SET_BUDGET, Void.class, (player, none) -> room.budget(BUDGET));
    }

    @Override
    public void onTick() {
      state[0] += state[0] < state[1] ? 1 : 0;
    }

    private View view() {
      return new View(
          state[0], IntStream.range(0, BEES).mapToObj(id -> new Bee(id, state[0])).toList());
    }

    private double weigh(Player player, Bee bee) {
      if (state[2] == 1) {
        throw new IllegalStateException("no scales");
      }
      return room.players().indexOf(player) == 0 && bee.id() >= BEES - 2 ? 1000 : 1;
    }
  }
}
