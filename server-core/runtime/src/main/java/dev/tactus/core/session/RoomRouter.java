package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.core.value.RawData;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which rooms a player is in, and how their messages get there. Safe on any thread. */
public interface RoomRouter {
  List<RoomInfo> describeRoomsOf(Player player);

  default List<String> roomsOf(Player player) {
    return describeRoomsOf(player).stream().map(RoomInfo::room).toList();
  }

  /** The route into the named room, or into the player's only one. Throws if they have no seat. */
  Route<RawData> routeInto(Player player, @Nullable String room);

  /** The player has been sent this room's kept result, and needs no other word of its end. */
  default void onResultSent(Player player, String room) {}

  /**
   * Passes inputs to their room, or drops them if it can't take them now. The client sends them
   * again.
   */
  void onInputs(Player player, NumberedInputs inputs);

  /** The player's client has this version of the room's state, which went as a datagram. */
  void onAcknowledged(Player player, String room, long version);
}
