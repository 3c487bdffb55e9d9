package dev.tactus.core.presence;

import dev.tactus.api.Player;
import dev.tactus.core.session.RoomInfo;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.value.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The places of a gate's players, by room and by player, and each room's epoch. Safe on any thread.
 */
final class GatePlaces {
  /** As long as a node keeps the pushes that it can't deliver. */
  private static final Duration EPOCH_MEMORY = Duration.ofMinutes(10);

  private static final class Room {
    final Map<Player, GateMember> members = new ConcurrentHashMap<>(4);
    volatile long epoch;
  }

  private final Scheduler clock;
  private final Map<String, Room> rooms = new ConcurrentHashMap<>();
  private final Map<String, Long> lastEpochs = new ConcurrentHashMap<>();
  private final Map<Player, List<GateMember>> byPlayer = new ConcurrentHashMap<>();

  GatePlaces(Scheduler clock) {
    this.clock = clock;
  }

  List<GateMember> of(Player player) {
    return byPlayer.getOrDefault(player, List.of());
  }

  Optional<GateMember> find(Player player, String room) {
    return Optional.ofNullable(rooms.get(room)).map(known -> known.members.get(player));
  }

  List<GateMember> in(String room) {
    return Optional.ofNullable(rooms.get(room))
        .map(known -> List.copyOf(known.members.values()))
        .orElse(List.of());
  }

  boolean hasAnyIn(String room) {
    return rooms.containsKey(room);
  }

  synchronized GateMember add(Player player, RoomInfo room, boolean isSeat) {
    GateMember place =
        rooms
            .computeIfAbsent(room.room(), first -> new Room())
            .members
            .computeIfAbsent(player, first -> new GateMember(player, room));
    place.isSeat = isSeat;
    byPlayer.merge(
        player,
        List.of(place),
        (known, one) -> known.contains(place) ? known : Lists.concat(known, one));
    return place;
  }

  /** Returns whether it was still here. */
  synchronized boolean remove(GateMember place) {
    Room room = rooms.get(place.room);
    if (room == null || !room.members.remove(place.player, place)) {
      return false;
    }
    if (room.members.isEmpty()) {
      rooms.remove(place.room);
      rememberEpoch(place.room, room.epoch);
    }
    byPlayer.computeIfPresent(
        place.player, (same, known) -> Lists.withoutOrNull(known, place::equals));
    return true;
  }

  void noteEpoch(String room, long epoch) {
    Optional.ofNullable(rooms.get(room)).ifPresent(known -> known.epoch = epoch);
  }

  long epochOf(String id) {
    Room room = rooms.get(id);
    return room != null ? room.epoch : lastEpochs.getOrDefault(id, 0L);
  }

  /**
   * A node that a room has left may still hold pushes for this gate, which must be seen to be late.
   */
  private void rememberEpoch(String room, long epoch) {
    if (epoch > 1) {
      lastEpochs.put(room, epoch);
      clock.after(EPOCH_MEMORY, () -> lastEpochs.remove(room, epoch));
    }
  }
}
