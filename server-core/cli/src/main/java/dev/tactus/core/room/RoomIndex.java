package dev.tactus.core.room;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A lobby's book of its rooms: how full each is, counting those who are on their way in. */
final class RoomIndex {
  static final int LISTED = 200;

  /** One room's line. {@code terms} is the part of its options that joiners must share. */
  static final class Line {
    final LiveRoom room;
    final ByteString terms;
    private final List<Player> arriving = new ArrayList<>(0);
    private Output.Occupancy occupancy = Output.Occupancy.NEW;

    private Line(LiveRoom room, ByteString terms) {
      this.room = room;
      this.terms = terms;
    }

    boolean expects(Player player) {
      return !occupancy.closing() && occupancy.expected().contains(player);
    }

    private boolean isPublic() {
      return room.code().isEmpty() && !occupancy.closing();
    }

    private boolean hasSpace() {
      return isPublic() && !occupancy.locked() && freeSeats() > 0;
    }

    private int freeSeats() {
      long newcomers = arriving.stream().filter(one -> !expects(one)).distinct().count();
      return room.kind.rules().maxPlayers() - occupancy.expected().size() - (int) newcomers;
    }
  }

  private final Map<String, Line> byId = new LinkedHashMap<>();
  private final Map<String, Line> byKey = new HashMap<>();
  private final Map<ByteString, TreeMap<Long, Line>> withSpace = new HashMap<>();
  private final Map<Player, List<Line>> arrivals = new HashMap<>();

  Line add(LiveRoom room, ByteString terms) {
    Line line = new Line(room, terms);
    byId.put(room.id, line);
    if (!room.opening.getKey().isEmpty()) {
      byKey.put(room.opening.getKey(), line);
    }
    refile(line);
    return line;
  }

  void update(LiveRoom room, Output.Occupancy occupancy) {
    Line line = byId.get(room.id);
    if (line != null) {
      line.occupancy = occupancy;
      if (occupancy.closing()) {
        byId.remove(room.id);
        byKey.remove(room.opening.getKey(), line);
      }
      refile(line);
    }
  }

  void remove(LiveRoom room) {
    update(room, new Output.Occupancy(0, Set.of(), false, true, ByteString.EMPTY));
  }

  /** Holds a place for a player, and returns what lets go of it. */
  Runnable claim(Line line, Player player) {
    line.arriving.add(player);
    List<Line> heading = arrivals.computeIfAbsent(player, same -> new ArrayList<>(1));
    heading.add(line);
    refile(line);
    return () -> {
      line.arriving.remove(player);
      heading.remove(line);
      arrivals.remove(player, List.of());
      refile(line);
    };
  }

  private void refile(Line line) {
    TreeMap<Long, Line> alike = withSpace.computeIfAbsent(line.terms, same -> new TreeMap<>());
    if (line.hasSpace()) {
      alike.put(line.room.opening.getGameId(), line);
    } else {
      alike.remove(line.room.opening.getGameId());
    }
    withSpace.remove(line.terms, Map.of());
  }

  Optional<Line> withId(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  Optional<Line> withKey(String key) {
    return Optional.ofNullable(byKey.get(key));
  }

  /** The oldest public room on these terms that has space. */
  Optional<Line> withSpace(ByteString terms) {
    return Optional.ofNullable(withSpace.get(terms)).map(alike -> alike.firstEntry().getValue());
  }

  int vacancies(ByteString terms) {
    return Stream.ofNullable(withSpace.get(terms))
        .flatMap(alike -> alike.values().stream())
        .limit(LISTED)
        .mapToInt(Line::freeSeats)
        .sum();
  }

  /** A public room on these terms that the player sits in, or is on the way into. */
  Optional<Line> holding(Player player, List<String> rooms, ByteString terms) {
    return Stream.concat(
            rooms.stream().flatMap(id -> withId(id).stream()).filter(line -> line.expects(player)),
            arrivals.getOrDefault(player, List.of()).stream())
        .filter(line -> line.isPublic() && line.terms.equals(terms))
        .findFirst();
  }

  int arrivalsOf(Player player) {
    return arrivals.getOrDefault(player, List.of()).size();
  }

  List<Rooms.Listing> list(Kind kind) {
    return byId.values().stream()
        .filter(Line::isPublic)
        .limit(LISTED)
        .map(
            line ->
                new Rooms.Listing(
                    line.room.id,
                    kind.name(),
                    line.occupancy.seated(),
                    kind.rules().maxPlayers(),
                    line.occupancy.locked(),
                    kind.tree(line.occupancy.labels())))
        .toList();
  }
}
