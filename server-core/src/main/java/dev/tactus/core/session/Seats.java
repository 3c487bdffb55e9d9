package dev.tactus.core.session;

import dev.tactus.api.Player;
import dev.tactus.core.value.RawData;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What sessions need to know of rooms, and to tell them. Safe on any thread. */
public interface Seats {
  List<String> roomsOf(Player player);

  /** The way into the named room, or into the player's only one. Throws if they have no seat. */
  Route<RawData> doorOf(Player player, @Nullable String room);

  /** The player's connection or round-trip time is not what it was. */
  void onPresenceChanged(Player player);

  void onSessionEnded(Player player);
}
