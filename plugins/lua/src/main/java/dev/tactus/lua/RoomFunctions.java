package dev.tactus.lua;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.Player;
import dev.tactus.api.room.RoomContext;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.NumberKeyedTable;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.IntStream;

/** The module {@code room}: the methods of a script's {@code room}. */
record RoomFunctions(RoomContext room, ShownValues shown) {
  void define(Functions.Module module) {
    module.gives("players", given -> room.players());
    module.gives("is_connected", given -> room.isConnected(given.player(1)));
    module.gives("seat", given -> room.seat(given.player(1), JsonNode.class));
    module.gives("round_trip", given -> seconds(room.roundTrip(given.player(1))));
    module.gives(
        "seen_by",
        given -> NumberKeyedTable.withWholeKeys(room.seenBy(given.player(1), JsonNode.class)));
    module.does("send", given -> room.send(given.player(1), given.small(2), shown.data(given, 3)));
    module.does(
        "broadcast", given -> room.broadcast(given.small(1), shown.data(given, 2), except(given)));
    module.does(
        "send_transient",
        given -> room.sendTransient(given.player(1), given.small(2), shown.data(given, 3)));
    module.does(
        "broadcast_transient",
        given -> room.broadcastTransient(given.small(1), shown.data(given, 2), except(given)));
    module.does(
        "kick", given -> room.kick(given.player(1), given.isNil(2) ? "" : shown.reason(given, 2)));
    module.does("lock", given -> room.lock(given.optional(1, Boolean.class).orElse(true)));
    module.does("label", given -> room.label(shown.labels(given)));
    module.does(
        "finish",
        given ->
            Optional.ofNullable(shown.data(given, 1)).ifPresentOrElse(room::finish, room::finish));
    module.does("close", given -> room.close(shown.reason(given, 1)));
    module.gives("tick", given -> room.tick());
    module.gives("now", given -> seconds(room.now()));
    module.gives("started_at", given -> (double) room.startedAt().toEpochMilli() / 1000);
    module.gives(
        "random",
        given ->
            given.count() == 0
                ? (Object) room.random().nextDouble()
                : (Object) between(given.integer(1), given.integer(2)));
    module.gives("utc", RoomFunctions::epochSecond);
    module.gives("asset", given -> room.asset(given.text(1)));
    module.awaits(
        "call", given -> room.call(given.text(1), given.text(2), given.data(3), JsonNode.class));
    module.does(
        "call_then",
        given -> room.callThen(given.text(1), given.text(2), given.data(3), given.text(4)));
    module.gives(
        "schedule", given -> room.schedule(given.seconds(1), given.text(2), given.data(3)));
    module.does("record", given -> room.record(given.small(1), given.get(2, byte[].class)));
    module.does("record_name", given -> room.recordName(given.text(1)));
  }

  /**
   * From a year, month, day, hour, minute and second. One out of its range carries over, as in C.
   */
  private static long epochSecond(Arguments given) {
    return LocalDate.of(given.small(1), 1, 1)
        .atStartOfDay()
        .plusMonths(given.integer(2) - 1)
        .plusDays(given.integer(3) - 1)
        .plusHours(given.integer(4))
        .plusMinutes(given.integer(5))
        .plusSeconds(given.integer(6))
        .toEpochSecond(ZoneOffset.UTC);
  }

  private static Player[] except(Arguments given) {
    return IntStream.rangeClosed(3, given.count()).mapToObj(given::player).toArray(Player[]::new);
  }

  /**
   * Uses rejection sampling, so that the result depends on the random stream and not on the JDK.
   */
  private long between(long low, long high) {
    if (low > high) {
      throw new IllegalArgumentException("interval is empty");
    }
    long span = high - low;
    long mask = span == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(span);
    long drawn = room.random().nextLong() & mask;
    while (Long.compareUnsigned(drawn, span) > 0) {
      drawn = room.random().nextLong() & mask;
    }
    return low + drawn;
  }

  private static double seconds(Duration time) {
    return (double) time.toNanos() / 1e9;
  }
}
