package dev.tactus.core.presence;

import dev.tactus.core.playback.Playbacks;
import dev.tactus.core.session.RoomInfo;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Names those who subscribe to a player in the owner table: their rooms, and the nodes that watch
 * them.
 */
final class Subscribers {
  private static final String NODE = "node ";
  private static final String SEAT = "seat ";
  private static final String SPECTATOR = "spectator ";

  /** A player's place in a room. */
  record Place(RoomInfo room, boolean isSeat) {}

  private Subscribers() {}

  static String node(int id) {
    return NODE + id;
  }

  /** The name describes the room, since a login must do so even while no node runs it. */
  static String place(RoomInfo room, boolean isSeat) {
    return (isSeat ? SEAT : SPECTATOR) + textOf(room);
  }

  static String textOf(RoomInfo room) {
    return room.room() + " " + room.tickHertz() + " " + room.syncEvery() + " " + room.kind();
  }

  static RoomInfo infoOf(String text) {
    String[] parts = text.split(" ", 4);
    return new RoomInfo(
        parts[0],
        parts[3],
        Integer.parseInt(parts[1]),
        Integer.parseInt(parts[2]),
        Playbacks.isOne(parts[0]));
  }

  static List<Integer> nodesAmong(Collection<String> names) {
    return after(NODE, names).map(Integer::valueOf).toList();
  }

  /** The seats come last. */
  static List<Place> placesAmong(Collection<String> names) {
    return Stream.concat(
            after(SPECTATOR, names).map(room -> new Place(infoOf(room), false)),
            after(SEAT, names).map(room -> new Place(infoOf(room), true)))
        .toList();
  }

  private static Stream<String> after(String prefix, Collection<String> names) {
    return names.stream()
        .filter(name -> name.startsWith(prefix))
        .sorted()
        .map(name -> name.substring(prefix.length()));
  }
}
