package dev.tactus.lua;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.room.RoomContext;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.ShownReader;
import dev.tactus.spi.Rounding;
import dev.tactus.spi.ScriptedRoomContext;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what one room's script shows to its viewers. {@code showing.lua} is the other side. */
final class ShownValues {
  private static final int MOST_WARNINGS = 10;

  private final RoomContext room;
  private final boolean repairs;
  private final Set<String> warnedOf = new HashSet<>(0);
  private final ShownReader views;
  private long viewsTick;

  ShownValues(ScriptedRoomContext room, Map<String, Rounding> precisions) {
    this.room = room;
    this.repairs = room.recordFormat() > 1;
    this.views = new ShownReader(precisions, this::warn);
  }

  /** This and the next return null for nil. */
  @Nullable Object data(Arguments given, int position) {
    return repairs
        ? new ShownReader(Map.of(), this::warn).read(given.get(position, byte[].class))
        : given.data(position);
  }

  @Nullable Object view(Arguments results) {
    if (viewsTick != room.tick()) {
      viewsTick = room.tick();
      views.forgetUnused();
    }
    return repairs ? views.read(results.get(1, byte[].class)) : results.data(1);
  }

  Object labels(Arguments given) {
    return repairs
        ? requireNonNull(data(given, 1), "the labels are nil")
        : given.get(1, JsonNode.class);
  }

  String reason(Arguments given, int position) {
    return repairs ? given.cutText(position) : given.text(position);
  }

  private void warn(String flaw) {
    if (warnedOf.size() < MOST_WARNINGS && warnedOf.add(flaw)) {
      room.log().warn("Room {} shows {}", room.id(), flaw);
    }
  }
}
