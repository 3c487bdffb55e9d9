package dev.tactus.core.lobby;

import com.google.protobuf.ByteString;
import dev.tactus.api.Player;
import dev.tactus.api.TactusException;
import dev.tactus.api.room.Rooms;
import dev.tactus.core.match.Kind;
import dev.tactus.core.match.Match;
import dev.tactus.core.match.Output;
import dev.tactus.core.room.LiveRoom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A lobby's book of its rooms: how full each is, counting those who are on their way in. */
final class RoomIndex {

  /** One room's entry. {@code terms} is the part of its options that joiners must share. */
  static final class Entry {
    final LiveRoom room;
    final ByteString terms;
    private final List<Player> arriving = new ArrayList<>(0);
    private Output.Occupancy occupancy = Output.Occupancy.NEW;

    private Entry(LiveRoom room, ByteString terms) {
      this.room = room;
      this.terms = terms;
    }

    boolean expects(Player player) {
      return !occupancy.closing() && occupancy.expected().contains(player);
    }

    /** Throws what the room would answer a newcomer, as far as its last step shows. */
    void requireSeatFor(Player player) {
      if (occupancy.closing()) {
        throw Match.noRoom();
      }
      if (expects(player) || arriving.contains(player)) {
        return;
      }
      if (occupancy.locked()) {
        throw new TactusException(409, "room_locked", "The room is locked.");
      }
      if (freeSeats() <= 0) {
        throw new TactusException(409, "room_full", "The room is full.");
      }
    }

    private boolean isPublic() {
      return room.code().isEmpty() && !occupancy.closing();
    }

    private boolean hasSpace() {
      return isPublic() && !occupancy.locked() && freeSeats() > 0;
    }

    private int freeSeats() {
      long newcomers = arriving.stream().filter(one -> !expects(one)).distinct().count();
      return room.kind().rules().maxPlayers() - occupancy.expected().size() - (int) newcomers;
    }
  }

  private final Map<String, Entry> byId = new LinkedHashMap<>();

  private final Map<ByteString, TreeMap<Long, Entry>> withSpace = new HashMap<>();
  private final Map<Player, List<Entry>> arrivals = new HashMap<>();
  private final Consumer<ByteString> onChange;

  /** {@code onChange} hears of the terms on which the free seats may have changed. */
  RoomIndex(Consumer<ByteString> onChange) {
    this.onChange = onChange;
  }

  Entry add(LiveRoom room, ByteString terms) {
    Entry entry = new Entry(room, terms);
    byId.put(room.id(), entry);

    refile(entry);
    return entry;
  }

  void update(LiveRoom room, Output.Occupancy occupancy) {
    Entry entry = byId.get(room.id());
    if (entry != null && entry.room.equals(room)) {
      entry.occupancy = occupancy;
      if (occupancy.closing()) {
        byId.remove(room.id());
      }
      refile(entry);
    }
  }

  void remove(LiveRoom room) {
    update(room, new Output.Occupancy(0, Set.of(), false, true, ByteString.EMPTY));
  }

  /** Holds a place for a player, and returns what lets go of it. */
  Runnable hold(Entry entry, Player player) {
    entry.arriving.add(player);
    List<Entry> heading = arrivals.computeIfAbsent(player, same -> new ArrayList<>(1));
    heading.add(entry);
    refile(entry);
    return () -> {
      entry.arriving.remove(player);
      heading.remove(entry);
      arrivals.remove(player, List.of());
      refile(entry);
    };
  }

  private void refile(Entry entry) {
    TreeMap<Long, Entry> alike = withSpace.computeIfAbsent(entry.terms, same -> new TreeMap<>());
    if (entry.hasSpace()) {
      alike.put(entry.room.opening.getGameId(), entry);
    } else {
      alike.remove(entry.room.opening.getGameId());
    }
    withSpace.remove(entry.terms, Map.of());
    if (entry.room.code().isEmpty()) {
      onChange.accept(entry.terms);
    }
  }

  Optional<Entry> withId(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The oldest public room on these terms that has space, and isn't paused. */
  Optional<Entry> withSpace(ByteString terms) {
    for (Entry entry : withSpace.getOrDefault(terms, new TreeMap<>()).values()) {
      if (!entry.room.isPaused()) {
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  int vacancies(ByteString terms) {
    return Stream.ofNullable(withSpace.get(terms))
        .flatMap(alike -> alike.values().stream())
        .limit(Lobby.LISTED)
        .mapToInt(Entry::freeSeats)
        .sum();
  }

  /** A public room on these terms that the player sits in, or is on the way into. */
  Optional<Entry> holding(Player player, List<String> rooms, ByteString terms) {
    return Stream.concat(
            rooms.stream()
                .flatMap(id -> withId(id).stream())
                .filter(entry -> entry.expects(player)),
            arrivals.getOrDefault(player, List.of()).stream())
        .filter(entry -> entry.isPublic() && entry.terms.equals(terms))
        .findFirst();
  }

  int arrivalsOf(Player player) {
    return arrivals.getOrDefault(player, List.of()).size();
  }

  List<Rooms.Listing> list(Kind kind) {
    return byId.values().stream()
        .filter(Entry::isPublic)
        .limit(Lobby.LISTED)
        .map(
            entry ->
                new Rooms.Listing(
                    entry.room.id(),
                    kind.name(),
                    entry.occupancy.seated(),
                    kind.rules().maxPlayers(),
                    entry.occupancy.locked(),
                    kind.tree(entry.occupancy.labels())))
        .toList();
  }
}
