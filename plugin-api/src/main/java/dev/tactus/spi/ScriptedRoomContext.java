package dev.tactus.spi;

import dev.tactus.api.Player;
import dev.tactus.api.Provided;
import dev.tactus.api.room.RoomContext;
import java.util.List;
import java.util.function.BiFunction;

/** The context that each room of a {@link ScriptedRoomProvider} is given. */
@Provided
public interface ScriptedRoomContext extends RoomContext {
  /**
   * The version of the match's record, from 1. A match is replayed by the running plugin, so a
   * change to what scripts do must apply only from a new version on.
   */
  int recordFormat();

  /**
   * Sets a {@linkplain #budget(int) budget} whose entities are weighed a map or a list at a time,
   * right after their view was made. {@code weights} gets the path to that in the view, as keys
   * (strings) and indexes (from 0). It returns a map or a list with a number in place of each
   * entity.
   */
  void budget(int bytesPerTick, BiFunction<Player, List<Object>, ?> weights);
}
