package com.example.saving;

import dev.tactus.api.PluginContext;
import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import dev.tactus.api.room.RoomProvider;
import dev.tactus.api.room.RoomType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Rooms with two counters, which save only one of them. No view shows either. */
public final class Forgetting implements RoomProvider {
  public static final int SAVED = 1;
  public static final int FORGOTTEN = 2;

  @Override
  public List<RoomType> rooms(PluginContext plugin) {
    return List.of(
        RoomType.of("field", Forgetful::new).followsReloads(),
        RoomType.of("variable", Forgetting::capturing).followsReloads());
  }

  private static Room capturing(RoomContext room) {
    int[] saved = {0};
    int[] forgotten = {0};
    room.answer(SAVED, Void.class, (player, none) -> ++saved[0]);
    room.answer(FORGOTTEN, Void.class, (player, none) -> ++forgotten[0]);
    room.snapshots(Duration.ZERO, int.class, () -> saved[0], number -> saved[0] = number);
    return new Room() {};
  }

  static final class Forgetful implements Room {
    private final List<Integer> saved = new ArrayList<>();
    private int forgotten;
    private transient int cached;

    Forgetful(RoomContext room) {
      room.answer(
          SAVED,
          Void.class,
          (player, none) -> {
            saved.add(++cached);
            return saved.size();
          });
      room.answer(FORGOTTEN, Void.class, (player, none) -> ++forgotten);
      room.snapshots(
          Duration.ZERO,
          Integer[].class,
          () -> saved.toArray(Integer[]::new),
          numbers -> saved.addAll(List.of(numbers)));
    }
  }
}
