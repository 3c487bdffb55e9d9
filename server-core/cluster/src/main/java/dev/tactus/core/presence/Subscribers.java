package dev.tactus.core.presence;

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
  record Place(String room, boolean isSeat) {}

  private Subscribers() {}

  static String node(int id) {
    return NODE + id;
  }

  static String place(String room, boolean isSeat) {
    return (isSeat ? SEAT : SPECTATOR) + room;
  }

  static List<Integer> nodesAmong(Collection<String> names) {
    return after(NODE, names).map(Integer::valueOf).toList();
  }

  /** The seats come last. */
  static List<Place> placesAmong(Collection<String> names) {
    return Stream.concat(
            after(SPECTATOR, names).map(room -> new Place(room, false)),
            after(SEAT, names).map(room -> new Place(room, true)))
        .toList();
  }

  private static Stream<String> after(String prefix, Collection<String> names) {
    return names.stream()
        .filter(name -> name.startsWith(prefix))
        .sorted()
        .map(name -> name.substring(prefix.length()));
  }
}
