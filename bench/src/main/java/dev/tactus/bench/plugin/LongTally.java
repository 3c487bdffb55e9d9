package dev.tactus.bench.plugin;

import dev.tactus.api.room.Room;
import dev.tactus.api.room.RoomContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A {@link Tally} that lasts until its player ends it. It has no snapshots, so a restore replays
 * all of it.
 */
public final class LongTally implements Room {
  public static final String KIND = "long-tally";
  public static final int FINISH = 2;

  /** How many of the first moves have the costs that the options give. */
  public static final int COSTLY_MOVES = 40;

  /** Printed when a costly match starts, and so also when its replay does. */
  public static final String STARTED = "A costly match starts";

  /** What a costly move takes of time, and keeps of memory. */
  public record Options(int millis, int kib) {}

  private final List<Integer> numbers = new ArrayList<>();
  private final Ballast ballast = new Ballast();

  LongTally(RoomContext room, Options costs) {
    if (costs.millis() > 0) {
      System.err.println(STARTED);
    }
    room.answer(
        Tally.MOVE,
        Integer.class,
        (player, number) -> {
          if (numbers.size() < COSTLY_MOVES) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(costs.millis()));
            ballast.grow(costs.kib());
          }
          numbers.add(number);
          room.callThen(Bank.NAME, Bank.PAY, null, "paid");
          return numbers;
        });
    room.onResult("paid", result -> {});
    room.on(FINISH, Void.class, (player, none) -> room.finish(numbers));
  }
}
