package dev.tactus.bench.plugin;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A short match that lists its moves, shows the list at each, and has the bank pay a coin for each.
 */
public final class Tally implements Room {
  public static final String BY_TURNS = "tally";
  public static final String TICKING = "ticking-tally";
  public static final int MOVE = 1;

  private static final Duration LENGTH = Duration.ofSeconds(2);
  private static final Duration SNAPSHOT_INTERVAL = Duration.ofMillis(700);

  record Moves(List<Integer> numbers) {}

  private final List<Integer> numbers = new ArrayList<>();

  Tally(RoomContext room) {
    room.answer(
        MOVE,
        Integer.class,
        (player, number) -> {
          numbers.add(number);
          room.callThen(Bank.NAME, Bank.PAY, null, "paid");
          return numbers;
        });
    room.onResult("paid", result -> {});
    room.onMessage("end", Void.class, none -> room.finish(numbers));
    room.schedule(LENGTH, "end", null);
    room.snapshots(
        SNAPSHOT_INTERVAL,
        Moves.class,
        () -> new Moves(numbers),
        saved -> numbers.addAll(saved.numbers()));
  }
}
